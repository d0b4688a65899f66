// The reference's side of the codec test.
//
//   node reference.mjs PROTOCOL SIDE invent SEED COUNT   makes streams and JSON texts, and judges them
//   node reference.mjs PROTOCOL SIDE judge               judges the streams on standard input, in hex, one a line
//
// Each line printed is one case: {stream or json, pristine, ok, why, frames}. frames is the reference's
// own encoding of the messages that it read.
import { readFileSync } from "node:fs";
import { inventor } from "./invent.mjs";

const [protocol, side, mode, seed, count] = process.argv.slice(2);
const name = protocol === "1" ? "pi-protocol-v1" : "@earendil-works/pi-protocol";
const reference = await import(name);
const Side = side === "client" ? "Client" : "Server";
const encode = reference[`encode${Side}Message`];

const hex = (bytes) => Buffer.from(bytes).toString("hex");

function verdict(read) {
  try {
    return { ok: true, frames: read().map((message) => hex(encode(message))).join("") };
  } catch (error) {
    if (!(error instanceof reference.ProtocolValidationError)) throw error;
    return { ok: false, why: error.message };
  }
}

function judgeStream(stream) {
  const decoder = new reference[`${Side}MessageDecoder`]();
  const read = () => {
    const messages = decoder.push(stream);
    decoder.end();
    return messages;
  };
  return { stream: hex(stream), ...verdict(read) };
}

const print = (line) => console.log(JSON.stringify(line));

if (mode === "judge") {
  for (const line of readFileSync(0, "utf8").split("\n").slice(0, -1)) print(judgeStream(Buffer.from(line, "hex")));
} else {
  // Protocol 8 keeps its schemas out of the package's exports.
  const schemas = protocol === "1" ? reference : await import(new URL("protocol.js", import.meta.resolve(name)));
  const invent = inventor(Number(seed));
  for (let i = 0; i < Number(count); i++) {
    const message = invent.instance(schemas[`${Side}MessageSchema`]);
    const frame = encode(message);
    print({ ...judgeStream(frame), pristine: true });
    print(judgeStream(reference.encodeFrame(invent.looseCbor(message))));
    print(judgeStream(reference.encodeFrame(invent.looseCbor(invent.mutate(message)))));
    print(judgeStream(reference.encodeFrame(invent.damage(frame.subarray(4)))));
    print(judgeStream(invent.damage(Buffer.concat([frame, frame]))));
    const json = JSON.stringify(invent.mutate(message));
    print({ json, ...verdict(() => [JSON.parse(json)]) });
  }
}
