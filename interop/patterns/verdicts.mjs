// Reads [{source, texts}] as JSON and writes, for each, RegExp's verdict on every
// text, or null where the source is no pattern under the u flag.
import { readFileSync } from "node:fs";

// V8 also tries places between the halves of a surrogate pair, which ECMA-262 does
// not, so a sticky match is made at each code point instead.
function search(pattern, text) {
  let index = 0;
  for (const character of [...text, ""]) {
    pattern.lastIndex = index;
    if (pattern.test(text)) return true;
    index += character.length;
  }
  return false;
}

function verdicts({ source, texts }) {
  let pattern;
  try {
    pattern = new RegExp(source, "uy");
  } catch {
    return null;
  }
  return texts.map((text) => search(pattern, text));
}

console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(verdicts)));
