// Runs MCP's TypeScript client against the greeter, and then against the server whose command follows.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

async function connect(command, ...args) {
  const client = new Client({ name: "ts", version: "1" }, { versionNegotiation: { mode: "auto" } });
  client.onerror = (error) => console.log("error", error.message);
  await client.connect(new StdioClientTransport({ command, args }));
  return client;
}

const failure = (promise) => promise.then(() => ({}), (error) => error);
const [greeter, ...other] = process.argv.slice(2);

let client = await connect(greeter);
console.log("version", client.getNegotiatedProtocolVersion());
console.log("tools", (await client.listTools()).tools.map((tool) => tool.name).join());
console.log("greet", (await client.callTool({ name: "greet", arguments: { name: "Ada" } })).content[0].text);
console.log("bad name", (await failure(client.callTool({ name: "greet", arguments: { name: 1 } }))).code);
const { code, data } = await failure(client.callTool({ name: "greet", arguments: [1] }));
console.log("bad shape", code, data?.pointer);
await client.close();

client = await connect(...other);
const abort = new AbortController();
const waited = await failure(client.request({ method: "tools/call", params: { name: "wait" } }, { signal: abort.signal, onprogress: () => abort.abort() }));
console.log("wait", abort.signal.aborted && waited instanceof Error ? "rejected" : waited);
console.log("cancelled", (await client.request({ method: "tools/call", params: { name: "cancelled" } })).content[0].text);
await client.close();
