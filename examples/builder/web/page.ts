// The editor of the build protocol, as a page. build.ts is exported from builder.yaml.
import { connectEditor, NoFileError } from "./build";

const files = new Map([["main.c", "int main() {\n\treturn 0;\n}\n"]]);
const log = (line: string) => document.getElementById("log")?.append(line + "\n");

const worker = connectEditor(new WebSocket(`ws://${location.host}/rpc`), {
  readFile(file) {
    const text = files.get(file.path);
    if (text === undefined) throw new NoFileError(file);
    return text;
  },
  progress: (step) => log(`${step.percent}% ${step.path}`),
});

async function build(target: string, sources: string[]) {
  try {
    const report = await worker.build({ target, sources }, { signal: AbortSignal.timeout(10_000) });
    log(`${target} has ${report.lines} lines`);
  } catch (error) {
    log(error instanceof NoFileError ? `${error.data.path} is missing` : String(error));
  }
}

build("app", ["main.c"]).then(() => build("lib", ["lib.c"]));
