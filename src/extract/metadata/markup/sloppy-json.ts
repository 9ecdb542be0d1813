// Reads JSON as templates write it, where JSON.parse gives up.
import { Parser } from "htmlparser2";

/**
 * Templates forget to escape quotes inside a string, so a quote ends one only if what follows it could follow a
 * string.
 */
const STRING = String.raw`"((?:[^"\\]|\\[\s\S]?|"(?![ \t]*(?:[:}\]\r\n]|,\s*(?:["'{}[\]/\d-]|null|true|false|\w+\s*:)|/[/*]|$)))*)(?:"|$)`;
const SINGLE_QUOTED = String.raw`'((?:[^'\\]|\\[\s\S]?)*)(?:'|$)`;
/** Comments, and the wrappers that once hid scripts from old browsers. */
const IGNORED = String.raw`/\*[\s\S]*?(?:\*/|$)|//[^\n{[]*|<!\[CDATA\[|\]\]>`;
const SIGN = String.raw`([{}[\],])`;
const BARE_WORD = String.raw`([\w@.+-]+)`;
const TOKEN = new RegExp([STRING, SINGLE_QUOTED, IGNORED, SIGN, BARE_WORD].join("|"), "g");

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

/** An object or a list that is being read. */
interface OpenValue {
  container: unknown[] | Record<string, unknown>;
  /** An object's key that has been read, and waits for its value. */
  key?: string | undefined;
}

function addValue(open: OpenValue, value: unknown): void {
  if (Array.isArray(open.container)) open.container.push(value);
  else if (open.key !== undefined) open.container[open.key] = value;
  open.key = undefined;
}

function readSign(sign: string, innermost: OpenValue, stack: OpenValue[]): void {
  if (sign === ",") {
    innermost.key = undefined;
  } else if (sign === "}" || sign === "]") {
    stack.pop();
  } else {
    // Without a prototype, "__proto__" is a key like any other.
    const container = sign === "{" ? Object.create(null) : [];
    addValue(innermost, container);
    stack.push({ container });
  }
}

/** All the values at the top level of the text. */
function readTokens(source: string): unknown[] {
  const values: unknown[] = [];
  const stack: OpenValue[] = [];
  for (const [, doubleQuoted, singleQuoted, sign, word] of source.matchAll(TOKEN)) {
    if (stack.length > MAX_DEPTH) break;
    const innermost = stack.at(-1) ?? { container: values };
    const quoted = doubleQuoted ?? singleQuoted;
    const expectsKey = innermost.key === undefined && !Array.isArray(innermost.container);
    if (sign) readSign(sign, innermost, stack);
    else if (expectsKey) innermost.key = quoted ?? word;
    else if (quoted !== undefined) addValue(innermost, unescaped(quoted));
    else if (word) addValue(innermost, bareValue(word));
  }
  return values;
}

/**
 * Accepts several values in a row, comments, missing or spare commas, raw line breaks and quotes inside strings, a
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
