// usage: node client.mjs DIRECTORY SERVERID
import { createUnixTransportFactory, discoverUnixServers } from "@earendil-works/pi-client/unix";
import { same, scenario } from "./scenario.mjs";

const [directory, serverId] = process.argv.slice(2);
const found = await discoverUnixServers({ directory, timeoutMs: 30_000 });
same("discovery", found.map((route) => route.serverId), [serverId]);
await scenario(serverId, createUnixTransportFactory({ path: found[0].path }));
console.log("passed");
