// usage: node browser.mjs CHROMIUM OWN-ORIGIN FOREIGN-ORIGIN SERVERID
import { build } from "esbuild";
import { chromium } from "playwright-core";

const [executablePath, ...args] = process.argv.slice(2);
const bundle = await build({ entryPoints: ["page.mjs"], bundle: true, write: false, globalName: "peers" });
const browser = await chromium.launch({ executablePath });
try {
	const page = await browser.newPage();
	await page.goto(args[0]);
	await page.addScriptTag({ content: bundle.outputFiles[0].text });
	console.log(await page.evaluate((args) => globalThis.peers.run(...args), args));
} finally {
	await browser.close();
}
