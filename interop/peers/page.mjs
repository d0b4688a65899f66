// The part of browser.mjs that runs in the page.
import { Client } from "@earendil-works/pi-client";
import { failure, same, scenario } from "./scenario.mjs";

const webSocket = (url) => (handlers) =>
	new Promise((resolve, reject) => {
		const socket = new WebSocket(url);
		socket.binaryType = "arraybuffer";
		socket.onerror = () => reject(new Error("the WebSocket did not open"));
		socket.onopen = () => {
			socket.onmessage = (event) => handlers.onData(new Uint8Array(event.data));
			socket.onclose = (event) => (event.wasClean ? handlers.onClose() : handlers.onError(new Error("cut")));
			resolve({ send: async (chunk) => socket.send(chunk), close: () => socket.close() });
		};
	});

export async function run(own, foreign, serverId) {
	const transport = (origin, token) => webSocket(`${origin.replace("http", "ws")}/pi?token=${token}`);
	const refusal = (...args) => failure(Client.connect({ serverId, transportFactory: transport(...args) }));
	await scenario(serverId, transport(own, "right"));
	same("a wrong token", (await refusal(own, "wrong")).code, "unauthenticated");
	same("a foreign origin", (await refusal(foreign, "right")).message, "the WebSocket did not open");
	return "passed";
}
