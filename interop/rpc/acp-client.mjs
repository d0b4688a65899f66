// Runs ACP's TypeScript client against the agent whose command it is given.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";

const [command, ...args] = process.argv.slice(2);
const child = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] });
const exited = once(child, "exit");
const { agent, client } = acp.methods;
const failure = (promise) => promise.then(() => ({}), (error) => error);
const abort = new AbortController();

await acp
  .client({ name: "ts" })
  .onNotification(client.session.update, ({ params }) => {
    console.log("update", params.update.content.text);
    if (params.update.content.text === "waiting") abort.abort();
  })
  .onRequest(client.session.requestPermission, ({ params }) => {
    console.log("permission", params.toolCall.toolCallId);
    return { outcome: { outcome: "selected", optionId: params.options[0].optionId } };
  })
  .connectWith(acp.ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)), async (peer) => {
    console.log("version", (await peer.request(agent.initialize, { protocolVersion: acp.PROTOCOL_VERSION })).protocolVersion);
    const { sessionId } = await peer.request(agent.session.new, { cwd: "/", mcpServers: [] });
    const prompt = (text, options) => peer.request(agent.session.prompt, { sessionId, prompt: [{ type: "text", text }] }, options);
    console.log("stop", (await prompt("hello")).stopReason);
    console.log("cancelled", (await failure(prompt("wait", { cancellationSignal: abort.signal }))).code);
    const { code, data } = await failure(peer.request(agent.session.prompt, { sessionId, prompt: [{ type: "text", text: 1 }] }));
    console.log("bad prompt", code, data?.pointer);
    console.log("unimplemented", (await failure(peer.request(agent.session.list, {}))).code);
  });
child.stdin.end();
console.log("exit", (await exited)[0]);
