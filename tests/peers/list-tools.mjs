// Prints the names and hints that the official MCP client lists for a server's JSON definition.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const server = JSON.parse(process.argv[2]);
const Remote = server.type === "http" ? StreamableHTTPClientTransport : SSEClientTransport;
const client = new Client({ name: "reference", version: "1" });
await client.connect(server.url ? new Remote(new URL(server.url)) : new StdioClientTransport(server));
const { tools } = await client.listTools();
console.log(JSON.stringify(tools.map(({ name, annotations }) => ({ name, ...annotations }))));
await client.close();
