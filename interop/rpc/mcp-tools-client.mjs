// Lists, calls, mis-calls and cancels the tools of examples/mcpserver with one of MCP's TypeScript clients, on its default settings.
// usage: node mcp-tools-client.mjs sdk|client COMMAND-OR-URL
const [kind, target] = process.argv.slice(2);
const paths = kind === "sdk" ? ["sdk/client/index.js", "sdk/client/stdio.js", "sdk/client/streamableHttp.js"] : ["client", "client/stdio", "client"];
const [{ Client }, { StdioClientTransport }, { StreamableHTTPClientTransport }] = await Promise.all(paths.map((path) => import(`@modelcontextprotocol/${path}`)));

const client = new Client({ name: "ts", version: "1" });
await client.connect(target.startsWith("http") ? new StreamableHTTPClientTransport(new URL(target)) : new StdioClientTransport({ command: target }));
console.log((await client.listTools()).tools.map((tool) => tool.name).join(" "));
console.log(JSON.stringify((await client.callTool({ name: "pan_area", arguments: { pan: { shape: "square", side: 20 } } })).structuredContent));
const refused = await client.callTool({ name: "convert", arguments: { degrees: 1, scale: "gas" } });
console.log(refused.isError, refused.content[0].text);

const timer = { name: "timer", arguments: { value: 3600 } }, options = { signal: AbortSignal.timeout(500) };
await (kind === "sdk" ? client.callTool(timer, undefined, options) : client.callTool(timer, options)).catch(() => {});
for await (const _ of process.stdin); // the test has then seen the server's log
await client.close();
