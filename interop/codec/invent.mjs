// Seeded messages that fit the reference's own schemas, and ways to spoil them.

const texts = ["", "a", "id-1", "hello", "response", "error", "complete", "text", "é", "😀", "\ufeffa", "a\nb", "\0", '"\\', "\u2028", "x".repeat(24), "é".repeat(200)];
const keys = ["", "a", "type", "id", "ok", "result", "error", "sessionId", "__proto__", "constructor", "0", "10", "a\nb", "~/", "😀"];
const integers = [0, 1, 8, 23, 24, 255, 256, 65535, 65536, 2 ** 32 - 1, 2 ** 32, 2 ** 53 - 1];
const fractions = [0.5, 1e-7, 5e-324, 0.1 + 0.2, 2 ** 51 + 0.5];
const oddBytes = [0x00, 0x18, 0x1b, 0x1f, 0x20, 0x41, 0x60, 0x7f, 0x80, 0x9f, 0xa0, 0xbf, 0xc0, 0xed, 0xf4, 0xf6, 0xf7, 0xf9, 0xfa, 0xfb, 0xff];

export function inventor(seed) {
  // The generator of Park and Miller.
  let state = (seed % 0x7ffffffe) + 1;
  const below = (n) => (state = (state * 48271) % 0x7fffffff) % n;
  const pick = (list) => list[below(list.length)];
  const some = (least, make) => Array.from({ length: least + below(4) }, make);
  const uuid = () => "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, (c) => pick(c === "x" ? "0123456789abcdef" : "89ab"));
  const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Uint8Array);

  function anything(depth = 0) {
    return pick([
      () => pick([null, true, false]),
      () => pick(texts),
      () => pick([...integers, ...fractions]) * pick([1, -1]),
      () => (depth > 2 ? [] : some(0, () => anything(depth + 1))),
      () => (depth > 2 ? {} : Object.fromEntries(some(0, () => [pick(keys), anything(depth + 1)]))),
    ])();
  }

  function instance(schema) {
    if ("const" in schema) return schema.const;
    if (schema.anyOf) return instance(pick(schema.anyOf));
    switch (schema.type) {
      case "null":
        return null;
      case "boolean":
        return pick([true, false]);
      case "integer":
      case "number":
        return pick([...integers, ...(schema.type === "number" ? fractions : [])].filter((n) => n >= (schema.minimum ?? 0)));
      case "string":
        return schema.pattern ? uuid() : pick(texts.filter((text) => text.length >= (schema.minLength ?? 0)));
      case "array":
        return some(schema.minItems ?? 0, () => instance(schema.items));
      case "object": {
        const present = Object.entries(schema.properties).filter(([key]) => schema.required?.includes(key) || below(2));
        return Object.fromEntries(present.map(([key, property]) => [key, instance(property)]));
      }
      default:
        return anything();
    }
  }

  // mutate returns a copy of value with one change.
  function mutate(value) {
    if (isObject(value) && below(10) > 0) {
      const entries = Object.entries(value);
      const at = below(entries.length || 1);
      const change = entries.length === 0 ? 0 : below(10);
      if (change === 0) entries.push([pick(keys), anything()]);
      else if (change === 1) entries.splice(at, 1);
      else if (change === 2) entries[at][0] = entries[at][0].toUpperCase();
      else entries[at][1] = mutate(entries[at][1]);
      return Object.fromEntries(entries);
    }
    if (Array.isArray(value) && value.length > 0 && below(4) > 0) {
      const at = below(value.length);
      return value.with(at, mutate(value[at]));
    }
    if (typeof value === "string" && below(2)) return pick([value.toUpperCase(), `${value}\n`, [...value].slice(1).join(""), pick(texts)]);
    if (typeof value === "number" && below(2)) return pick([value + 1, value - 1, -value, value + 0.5, 2 ** 53, -(2 ** 53), 1e300, NaN, Infinity]);
    if (below(8) === 0) return Array.from({ length: 58 + below(9) }).reduce((inner) => [inner], []); // around the limit of depth
    return below(12) === 0 ? new Uint8Array(below(3)) : anything();
  }

  // looseCbor encodes as another peer may: keys in any order, heads longer than need be,
  // whole numbers as floats and, seldom, a key twice. It checks nothing.
  function looseCbor(value) {
    const head = (major, n) => {
      const sizes = [0, 1, 2, 4, 8].filter((size) => n < (size === 0 ? 24 : 256 ** size));
      const size = below(4) === 0 ? pick(sizes) : sizes[0];
      if (size === 0) return Buffer.of((major << 5) | Number(n));
      return Buffer.concat([Buffer.of((major << 5) | (24 + Math.log2(size))), Buffer.from(n.toString(16).padStart(2 * size, "0"), "hex")]);
    };
    if (value === null || typeof value === "boolean") return Buffer.of(value === null ? 0xf6 : value ? 0xf5 : 0xf4);
    if (typeof value === "number") {
      if (Number.isInteger(value) && Math.abs(value) < 2 ** 64 && !Object.is(value, -0) && below(4) > 0) {
        return value < 0 ? head(1, -1n - BigInt(value)) : head(0, BigInt(value));
      }
      const float = Buffer.alloc(9, 0xfb);
      float.writeDoubleBE(value, 1);
      return float;
    }
    if (typeof value === "string") return Buffer.concat([head(3, Buffer.byteLength(value)), Buffer.from(value)]);
    if (value instanceof Uint8Array) return Buffer.concat([head(2, value.length), value]);
    if (Array.isArray(value)) return Buffer.concat([head(4, value.length), ...value.map(looseCbor)]);
    const entries = [];
    for (const entry of Object.entries(value)) entries.splice(below(entries.length + 1), 0, entry);
    if (entries.length > 0 && below(100) === 0) entries.push(pick(entries));
    return Buffer.concat([head(5, entries.length), ...entries.flat().map(looseCbor)]);
  }

  // damage returns a copy of bytes with one changed, added or removed, or with the end cut off.
  function damage(bytes) {
    const copy = [...bytes];
    const at = below(copy.length);
    pick([
      () => (copy[at] ^= 1 << below(8)),
      () => (copy[at] = pick(oddBytes)),
      () => copy.splice(at + 1, 0, pick(oddBytes)),
      () => copy.splice(at, 1),
      () => (copy.length = at),
    ])();
    return Buffer.from(copy);
  }

  return { instance, mutate, looseCbor, damage };
}
