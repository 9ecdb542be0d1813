// Reads a value that a script writes out, such as `{ id: 1, tags: ['a'], }` or `JSON.parse("…")`. It runs no code.
import type { Json, JsonObject } from "../../../core/article.ts";
import { endOfString, isBigInteger, MAX_JSON_NESTING, parseJson } from "../../../core/json-text.ts";

const GAP = /\s+|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/y;
const NUMBER = /-?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?(?![\w$.])/iy;
const BARE_KEY = /[\p{ID_Continue}$]+/uy;
const WORD = /(?:true|false|null|![01])(?![\w$])/y;
const WORDS: Record<string, Json> = { true: true, false: false, null: null, "!0": true, "!1": false };
/** A regex may hold quotes and brackets. It is looked for only where a value begins, so never in a division. */
const REGEX = /\/(?:\[(?:[^\]\\\n]|\\.){0,200}\]|[^/[\\\n]|\\.){1,1000}\//y;
const PARSE_CALL = /JSON\s*\.\s*parse\s*\(/y;
const ESCAPE = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|u\{((?:10|[\da-fA-F])?[\da-fA-F]{1,4})\}|\r\n|([\s\S]))/g;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f", v: "\v", 0: "\0", "\n": "" };

const isOneOf = (signs: string, character: string) => character !== "" && signs.includes(character);

/** Every space lies outside the printable part of ASCII. */
const mayOpenGap = (character: string) => character <= " " || character > "~" || character === "/";

function unescaped(text: string): string {
  if (!text.includes("\\")) return text;
  return text.replace(ESCAPE, (_whole, byte, unit, point, letter = "") => {
    const code = byte ?? unit ?? point;
    return code ? String.fromCodePoint(Number.parseInt(code, 16)) : (ESCAPED[letter] ?? letter);
  });
}

/** Each method gives `undefined` where the script does not go on as it expects, and never moves back. */
class ValueReader {
  readonly #text: string;
  at: number;

  constructor(text: string, at: number) {
    this.#text = text;
    this.at = at;
  }

  value(depth: number): Json | undefined {
    const next = this.#peek();
    if (isOneOf("\"'`", next)) return this.#string();
    if (isOneOf("[{", next) && depth >= MAX_JSON_NESTING) return undefined;
    if (next === "[") return this.#list(depth + 1);
    if (next === "{") return this.#object(depth + 1);
    if (next === "/") return void this.#take(REGEX);
    const numeral = this.#take(NUMBER);
    if (numeral !== undefined) return isBigInteger(numeral) ? numeral : Number(numeral);
    if (this.#take(PARSE_CALL) !== undefined) return this.#parsedArgument();
    return WORDS[this.#take(WORD) ?? ""];
  }

  #take(pattern: RegExp): string | undefined {
    const start = this.at;
    pattern.lastIndex = start;
    if (!pattern.test(this.#text)) return undefined;
    this.at = pattern.lastIndex;
    return this.#text.slice(start, this.at);
  }

  /** The next character that is no space or comment. */
  #peek(): string {
    while (mayOpenGap(this.#text.charAt(this.at)) && this.#take(GAP) !== undefined);
    return this.#text.charAt(this.at);
  }

  #skip(sign: string): boolean {
    const isNext = this.#peek() === sign;
    if (isNext) this.at++;
    return isNext;
  }

  #string(): string | undefined {
    const start = this.at;
    const end = endOfString(this.#text, start);
    this.at = end < 0 ? this.#text.length : end;
    const written = this.#text.slice(start + 1, this.at - 1);
    const isComputed = this.#text[start] === "`" && /(?<!\\)\$\{/.test(written);
    return end < 0 || isComputed ? undefined : unescaped(written);
  }

  #parsedArgument(): Json | undefined {
    const json = isOneOf("\"'`", this.#peek()) ? this.#string() : undefined;
    return json !== undefined && this.#skip(")") ? parseJson(json) : undefined;
  }

  /** Moves past code, to the comma or the bracket that ends it. */
  #skipCode(): void {
    let open = 0;
    for (let next = this.#peek(); next !== ""; next = this.#peek()) {
      if (open === 0 && isOneOf(",)]}", next)) return;
      if (isOneOf("([{", next)) open++;
      if (isOneOf(")]}", next)) open--;
      if (isOneOf("\"'`", next)) this.#string();
      else this.at++;
    }
  }

  /** What only running the script would give, such as `base + "/x"` or a function, is null. */
  #member(depth: number): Json {
    const value = this.value(depth);
    if (value !== undefined && isOneOf(",]}", this.#peek())) return value;
    this.#skipCode();
    return null;
  }

  #list(depth: number): Json | undefined {
    const entries: Json[] = [];
    this.at++;
    while (!this.#skip("]")) {
      entries.push(this.#member(depth));
      if (!this.#skip(",") && this.#peek() !== "]") return undefined;
    }
    return entries;
  }

  #object(depth: number): JsonObject | undefined {
    const entries: [key: string, value: Json][] = [];
    this.at++;
    while (!this.#skip("}")) {
      const key = isOneOf("\"'", this.#peek()) ? this.#string() : this.#take(BARE_KEY);
      if (key !== undefined && this.#skip(":")) entries.push([key, this.#member(depth)]);
      else this.#skipCode();
      if (!this.#skip(",") && this.#peek() !== "}") return undefined;
    }
    return Object.fromEntries(entries);
  }

  /** Whether an operator or a method goes on from the value, as in `"a" + b` or `[1].concat(c)`. */
  isContinued(): boolean {
    return isOneOf("+-*/%?.|&", this.#peek());
  }
}

/** The value that begins at `start`, if one does. `end` is where the reading stopped, with or without one. */
export function readScriptValue(script: string, start: number): { value: Json | undefined; end: number } {
  const reader = new ValueReader(script, start);
  const value = reader.value(0);
  return { value: reader.isContinued() ? undefined : value, end: reader.at };
}
