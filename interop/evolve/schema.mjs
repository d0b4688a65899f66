// Prints the JSON Schema that a reference package declares: node schema.mjs PROTOCOL NAME
const [protocol, name] = process.argv.slice(2);
// Protocol 8 keeps its schemas out of the package's index.
const index = import.meta.resolve(protocol === "1" ? "pi-protocol-v1" : "@earendil-works/pi-protocol");
const reference = await import(protocol === "1" ? index : new URL("protocol.js", index));
console.log(JSON.stringify(reference[`${name}Schema`]));
