// Serves the chat services with Chord, and changes them as lines of JSON on standard input say.
// Arguments: socket, server id. It prints ["done"] when it listens and after each line.
import { createInterface } from "node:readline";
import { RemoteServiceProvider, createRemoteServiceEndpoint, defineService, replicatedState } from "@earendil-works/chord";
import { BACKGROUND_CONTEXT as context } from "@earendil-works/chord/context";
import { createUnixServer } from "@earendil-works/pi-server/unix";

const [path, serverId] = process.argv.slice(2);
const [board, room] = [defineService("test.board"), defineService("chat.room")];
const provider = new RemoteServiceProvider([board, { service: room, mode: "keyed" }]);
const closers = new Map();
let state;

const commands = {
  replace(value) {
    state = replicatedState({ value });
    provider.replace(board, { state });
  },
  withdraw: () => provider.withdraw(board),
  set(value) {
    state.state.value = value;
    state.publish(context);
  },
  spawn(key) {
    const log = replicatedState({ lines: [] });
    const say = (line) => {
      log.state.lines.push(line);
      log.publish(context);
    };
    closers.set(key, provider.spawn(room, key, { log, say }));
  },
  close: (key) => closers.get(key)(),
};
commands.replace(null);

const attachClient = () => {
  const endpoint = createRemoteServiceEndpoint(provider);
  return { invokeService: endpoint.invoke, release: endpoint.dispose };
};
await createUnixServer({ serverServices: { attachClient } }, { path, serverId }).start();
console.log('["done"]');
for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...args] = JSON.parse(line);
  commands[name](...args);
  console.log('["done"]');
}
process.exit(0);
