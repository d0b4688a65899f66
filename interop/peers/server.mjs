// usage: node server.mjs PATH SERVERID
// Runs the reference server until standard input ends.
import { SessionNotFoundError } from "@earendil-works/pi-server";
import { createUnixServer } from "@earendil-works/pi-server/unix";

const [path, serverId] = process.argv.slice(2);
let cancelled = 0;

function endpoint(own) {
	const members = {
		echo: (value) => value,
		void() {},
		cancelled: () => cancelled,
		fail() {
			throw new Error("secret");
		},
		wait: ({ abortSignal }) =>
			new Promise((_, reject) => {
				const end = () => reject(new Error(`cancel ${++cancelled}`));
				if (abortSignal.aborted) end();
				else abortSignal.addEventListener("abort", end);
			}),
		...own,
	};
	return { invokeService: async (call, _, context) => members[call.member](...call.args, context), release() {} };
}

const host = {
	serverServices: {
		attachClient: (routes) =>
			endpoint({ attach: routes.attachSession, detach: routes.detachSession, remove: routes.prepareSessionRemoval }),
	},
	async resolveSession(id) {
		if (id === "unknown") throw new SessionNotFoundError();
		return { id };
	},
	openSession: async ({ id }) => ({ attachClient: () => endpoint({ where: () => id }), async close() {} }),
};

const server = await createUnixServer(host, { path, serverId }).start();
console.log("listening");
process.stdin.on("end", () => server.close()).resume();
