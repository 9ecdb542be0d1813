// Reads JSON as templates write it, where JSON.parse gives up.
import { Parser } from "htmlparser2";

/** A quote ends a string only before what may follow one, since templates forget to escape those inside. */
const STRING = String.raw`"((?:[^"\\]|\\[\s\S]?|"(?![ \t]*(?:[:}\]\r\n]|,\s*(?:["'{}[\]/\d-]|null|true|false|\w+\s*:)|/[/*]|$)))*)(?:"|$)`;
const SINGLE_QUOTED = String.raw`'((?:[^'\\]|\\[\s\S]?)*)(?:'|$)`;
/** Comments, and the wrappers that once hid scripts from old browsers. */
const IGNORED = String.raw`/\*[\s\S]*?(?:\*/|$)|//[^\n{[]*|<!\[CDATA\[|\]\]>`;
const TOKEN = new RegExp(String.raw`${STRING}|${SINGLE_QUOTED}|${IGNORED}|([{}[\],])|([\w@.+-]+)`, "g");

const MAX_DEPTH = 100;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "", f: "" };
const LITERALS = new Map<string, unknown>([
  ["true", true],
  ["false", false],
  ["null", null],
]);

function unescaped(text: string): string {
  return text.replace(/\\(?:u([\da-f]{4})|([\s\S]))/gi, (_, code, letter) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[letter] ?? letter),
  );
}

function bareValue(word: string): unknown {
  if (LITERALS.has(word)) return LITERALS.get(word);
  return Number.isNaN(Number(word)) ? null : Number(word);
}

function withoutEntities(source: string): string {
  const pieces: string[] = [];
  new Parser({ ontext: (piece) => pieces.push(piece) }).end(source.replaceAll("<", "&lt;"));
  return pieces.join("");
}

/** An object or a list that is being read. `key` waits for its value. */
interface Open {
  container: unknown[] | Record<string, unknown>;
  key?: string | undefined;
}

function readTokens(source: string): unknown[] {
  const values: unknown[] = [];
  const open: Open[] = [];
  for (const [, doubleQuoted, singleQuoted, sign, word] of source.matchAll(TOKEN)) {
    if (open.length > MAX_DEPTH) break;
    const inner = open.at(-1) ?? { container: values };
    const quoted = doubleQuoted ?? singleQuoted;
    const put = (value: unknown) => {
      if (Array.isArray(inner.container)) inner.container.push(value);
      else if (inner.key !== undefined) inner.container[inner.key] = value;
      inner.key = undefined;
    };
    if (sign === "{" || sign === "[") {
      // Without a prototype, "__proto__" is a key like any other.
      const container = sign === "{" ? Object.create(null) : [];
      put(container);
      open.push({ container });
    } else if (sign === ",") inner.key = undefined;
    else if (sign) open.pop();
    else if (inner.key === undefined && !Array.isArray(inner.container)) inner.key = quoted ?? word;
    else if (quoted !== undefined) put(unescaped(quoted));
    else if (word) put(bareValue(word));
  }
  return values;
}

/**
 * It takes several values in a row, comments, missing or spare commas, raw line breaks and quotes inside strings, a
 * missing end, and a text that was escaped once too often, as HTML or as a JSON string.
 */
export function parseSloppyJson(source: string): unknown {
  try {
    const value: unknown = JSON.parse(source);
    return typeof value === "string" ? readTokens(value) : value;
  } catch {
    return readTokens(source.includes('"') ? source : withoutEntities(source));
  }
}
