// Consumes the services at a socket with Chord, and prints a line of JSON for all it sees.
// Arguments: socket, server id. It ends when standard input does.
import { createInterface } from "node:readline";
import { createRemoteServiceBinding, defineService } from "@earendil-works/chord";
import { BACKGROUND_CONTEXT as context } from "@earendil-works/chord/context";
import { Client, createClientServiceTransport } from "@earendil-works/pi-client";
import { createUnixTransportFactory } from "@earendil-works/pi-client/unix";

const [path, serverId] = process.argv.slice(2);
const print = (...line) => console.log(JSON.stringify(line));
const onError = (error) => print("error", error.message);

const client = new Client({ serverId, transportFactory: createUnixTransportFactory({ path }), onListenerError: onError });
await client.connect();
const services = (await client.serviceCatalogue({ serverId })).map(({ serviceId }) => defineService(serviceId));
const binding = createRemoteServiceBinding({ services, transport: createClientServiceTransport(client, () => ({ serverId })), onError });
const rooms = new Map();

const commands = {
  async follow(id, member) {
    const state = binding.use(defineService(id))[member];
    await binding.ready(context);
    state.subscribe((value) => print(member, value));
  },
  async rooms() {
    binding.observe(defineService("chat.room"), (room, lifetime) => {
      const n = rooms.size;
      rooms.set(n, room);
      room.log.subscribe((value) => print("room", n, value));
      lifetime.abortSignal.addEventListener("abort", () => print("closed", n));
    });
    await binding.ready(context);
  },
  say: (n, line) => rooms.get(n).say(line, context),
  async open(name) { print("opened", await binding.use(defineService("chat.lobby")).open(name, context)); },
  notice() { print("holds", binding.use(defineService("chat.lobby")).notice.value ?? null); },
};
for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...args] = JSON.parse(line);
  try {
    await commands[name](...args);
  } catch (error) {
    print("refused", error.code ?? error.message);
  }
}
process.exit(0);
