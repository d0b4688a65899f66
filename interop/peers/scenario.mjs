// What the reference client expects of a server, on any transport. It runs in Node and in a page.
import { Client } from "@earendil-works/pi-client";
import { encodeCbor, encodeFrame } from "@earendil-works/pi-protocol";

const otherId = "00000000-0000-4000-8000-000000000002";

export function same(what, got, want) {
	if (JSON.stringify(got) !== JSON.stringify(want) || typeof got !== typeof want) {
		throw new Error(`${what}: got ${JSON.stringify(got)?.slice(0, 200)}, want ${JSON.stringify(want)?.slice(0, 200)}`);
	}
}

// Resolves with the error that promise is rejected with.
export function failure(promise) {
	return promise.then(() => Promise.reject(new Error("expected a failure")), (error) => error);
}

// Puts frames of our choosing in place of the client's hello.
function opening(transportFactory, ...messages) {
	return async (handlers) => {
		const transport = await transportFactory(handlers);
		const send = async () => {
			for (const message of messages) await transport.send(encodeFrame(encodeCbor(message)));
		};
		return { send, close: () => transport.close() };
	};
}

async function handshakes(serverId, transportFactory) {
	const refusal = async (message) =>
		(await failure(Client.connect({ serverId, transportFactory: opening(transportFactory, message) }))).code;
	same("version 7", await refusal({ type: "hello", version: 7 }), "version");
	same("no hello", await refusal({ type: "cancel", id: "1", target: { serverId } }), "invalid_request");
	same("a bad frame", await refusal({ type: "hello", version: 8, more: 1 }), "invalid_request");
	const mismatch = await failure(Client.connect({ serverId: otherId, transportFactory }));
	same("another server", mismatch.message.includes(serverId), true);
}

export async function scenario(serverId, transportFactory) {
	await handshakes(serverId, transportFactory);

	const client = await Client.connect({ serverId, transportFactory });
	const server = { serverId };
	const call = (target, member, args = [], signal) => client.request(target, { serviceId: "test", member, args }, signal);
	const code = async (...args) => (await failure(call(...args))).code;
	const manage = (member, ...args) => client.request(server, { serviceId: "pi.session-management", member, args });
	const changes = [];
	client.onAttachmentChange((attachment) => changes.push(attachment?.sessionId ?? null));

	const values = [null, true, -1.5, 2 ** 53 - 1, "é😀\u0000", { b: [{}], a: [] }, "x".repeat(3 << 20)];
	for (let i = 0; i < 200; i++) values.push(i);
	same("echo", await Promise.all(values.map((value) => call(server, "echo", [value]))), values);
	same("void", await call(server, "void"), undefined);
	same("wrong server", await code({ serverId: otherId }, "void"), "wrong_server");
	const hidden = await failure(call(server, "fail"));
	same("a hidden error", [hidden.code, hidden.message], ["internal_error", "Internal server error"]);

	await manage("attach", "one");
	const first = client.attachment;
	same("a session call", await call(first, "where"), "one");
	await manage("attach", "one");
	same("attach again", client.attachment, first);

	const before = await call(server, "cancelled");
	for (const target of [server, first]) {
		const controller = new AbortController();
		const waiting = failure(call(target, "wait", [], controller.signal));
		controller.abort();
		same("a cancelled call", (await waiting).name, "AbortError");
	}
	while ((await call(server, "cancelled")) !== before + 2);

	same("an unknown session", (await failure(manage("attach", "unknown"))).code, "session_not_found");
	same("the old route", await call(first, "where"), "one");
	await manage("attach", "two");
	const second = client.attachment;
	same("a switch", await call(second, "where"), "two");
	same("a stale route", await code(first, "where"), "session_not_attached");
	await manage("detach");
	same("a detached route", await code(second, "where"), "session_not_attached");
	await manage("attach", "one");
	same("a stale route to the same session", await code(first, "where"), "session_not_attached");
	await call(server, "remove", ["one"]);
	same("the attachments", changes, ["one", "two", null, "one", null]);

	same("a hang-up", (await failure(call(server, "hangUp"))).name, "DisconnectedError");
	await client.dispose();
}
