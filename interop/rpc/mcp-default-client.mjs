// Connects each of MCP's TypeScript clients, on its default settings, to the server whose command is given.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as FirstClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as FirstTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

for (const [Kind, Transport] of [[Client, StdioClientTransport], [FirstClient, FirstTransport]]) {
  const client = new Kind({ name: "ts", version: "1" });
  console.log(await client.connect(new Transport({ command: process.argv[2] })).then(() => "connected", (error) => error.code));
  await client.close();
}
