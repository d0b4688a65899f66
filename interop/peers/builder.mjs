// usage: node builder.mjs CHROMIUM URL
// Prints what the page of examples/builder shows, and then how the exported client behaves in that page.
import { build } from "esbuild";
import { chromium } from "playwright-core";

async function scenario({ connectEditor, connectWorker }) {
  const lines = [], job = { target: "app", sources: ["a", "b", "c"] };
  const connect = (handler, options) => connectEditor(new WebSocket(`ws://${location.host}/rpc`), handler, options);
  const failure = (call) => call.then(() => "no failure", (error) => error);
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

  const seen = [];
  let worker = connect({ readFile: () => "", progress: async (step) => { await sleep(110 - step.percent); seen.push(step.percent); } });
  await worker.build(job);
  lines.push(`slow notifications: ${seen.join(" ")} done`);
  let error = await failure(worker.build({ ...job, target: "App" }));
  lines.push(`a bad target: ${error.code} ${JSON.stringify(error.data)}`);

  const caller = new AbortController(), aborted = Promise.withResolvers();
  worker = connect({ readFile: (_, { signal }) => (signal.addEventListener("abort", aborted.resolve), caller.abort(), new Promise(() => {})) });
  error = await failure(worker.build(job, { signal: caller.signal }));
  await aborted.promise;
  lines.push(`an abort: ${error.name}, and the editor's own call is aborted`);

  let reported;
  worker = connect({ readFile() { throw new Error("hunter2"); } }, { onError: (error) => (reported = error.message) });
  error = await failure(worker.build(job));
  lines.push(`a handler that throws: ${error.code} ${error.message}, reported: ${reported}`);

  const socket = Object.assign(new EventTarget(), {
    readyState: 1,
    send: () => queueMicrotask(() => socket.dispatchEvent(new MessageEvent("message", { data: '{"jsonrpc":"2.0","id":1,"result":{"lines":9007199254740993}}' }))),
  });
  lines.push(`a large integer out: ${(await failure(connectWorker(socket).progress({ path: "a", percent: 2 ** 60 }))).name}`);
  lines.push(`a large integer in: ${(await failure(connectEditor(socket).build(job))).name}`);

  worker = connect({ readFile: () => (worker.$close(), new Promise(() => {})) });
  lines.push(`a closed socket: ${(await failure(worker.build(job))).name} ${(await failure(worker.build(job))).name}`);
  return lines.join("\n");
}

const [executablePath, url] = process.argv.slice(2);
const bundle = await build({ entryPoints: ["../../examples/builder/web/build.ts"], bundle: true, write: false, globalName: "exported" });
const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage();
  await page.goto(url);
  await page.getByText("missing").waitFor();
  await page.addScriptTag({ content: bundle.outputFiles[0].text });
  console.log((await page.textContent("#log")) + (await page.evaluate(`(${scenario})(exported)`)));
} finally {
  await browser.close();
}
