// Times the reference on one file of frames. Each line of input is "decode N" or
// "encode N", and is answered with the nanoseconds that N of those took.
import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [file, version, from] = process.argv.slice(1);
const pi = await import(version === "1" ? "pi-protocol-v1" : "@earendil-works/pi-protocol");
const parse = pi[`parse${from}Message`];
const stream = new Uint8Array(readFileSync(file));
const read = () => new pi[`${from}MessageDecoder`]().push(stream);
const write = pi[`encode${from}Message`];

const messages = read();
deepStrictEqual(new Uint8Array(Buffer.concat(messages.map((message) => write(message)))), stream);

// As in Go, a lone message is timed without its frame.
const payload = stream.subarray(4);
const jobs =
  messages.length === 1
    ? { decode: () => parse(pi.decodeCbor(payload)), encode: () => pi.encodeCbor(parse(messages[0])) }
    : { decode: read, encode: () => messages.map((message) => write(message)) };

for await (const line of createInterface({ input: process.stdin })) {
  const [name, count] = line.split(" ");
  const job = jobs[name];
  const began = process.hrtime.bigint();
  for (let n = Number(count); n > 0; n--) globalThis.kept = job();
  console.log(String(process.hrtime.bigint() - began));
}
