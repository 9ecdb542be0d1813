// Writes a parsed Python regex for JavaScript's engine, and for RE2.
import type { Category, RegexNode, SetMember } from "./python-regex.ts";

type SetNode = Extract<RegexNode, { type: "set" }>;

const ASCII_CATEGORIES = { d: "0-9", w: "0-9A-Za-z_", s: " \\t-\\r" };
const UNICODE_CATEGORIES = { d: "\\p{Nd}", w: "\\p{L}\\p{N}_", s: "\\p{White_Space}\\x1c-\\x1f" };
/** No letter above this has another case. */
const LAST_CASED_CODE = 0x1e943;

const LAST_ASCII_CODE = 0x7f;

/** The other cases of a range's letters, where they lie outside it. */
function* variantsOf(range: { from: number; to: number }, lastCode: number): Generator<SetMember> {
  for (let code = range.from; code <= Math.min(range.to, lastCode); code++) {
    const character = String.fromCodePoint(code);
    for (const other of [character.toLowerCase(), character.toUpperCase()]) {
      const otherCode = other.codePointAt(0) ?? code;
      const isNew = otherCode < range.from || otherCode > range.to;
      // The upper case of "ß" is "SS", which no set can hold.
      if (isNew && other.length === character.length) yield { from: otherCode, to: otherCode };
    }
  }
}

function caseVariants(members: SetMember[], ascii: boolean): SetMember[] {
  const lastCode = ascii ? LAST_ASCII_CODE : LAST_CASED_CODE;
  return members.flatMap((member) => ("category" in member ? [] : [...variantsOf(member, lastCode)]));
}

function nativeSet({ members, negated, ignoreCase, ascii }: SetNode): string {
  const category = (name: Category) => {
    const lower = name.toLowerCase() as "d" | "w" | "s";
    return `[${name === lower ? "" : "^"}${(ascii ? ASCII_CATEGORIES : UNICODE_CATEGORIES)[lower]}]`;
  };
  const all = ignoreCase ? [...members, ...caseVariants(members, ascii)] : members;
  const ranges = all.map((member) =>
    "from" in member ? `\\u{${member.from.toString(16)}}-\\u{${member.to.toString(16)}}` : "",
  );
  const categories = all.flatMap((member) => ("category" in member ? [category(member.category)] : []));
  if (categories.length === 0) return `[${negated ? "^" : ""}${ranges.join("")}]`;
  const union = `(?:${[...categories, `[${ranges.join("")}]`].join("|")})`;
  return negated ? `(?:(?!${union})[^])` : union;
}

function quantifier({ min, max, lazy }: Extract<RegexNode, { type: "repeat" }>): string {
  return `{${min},${Number.isFinite(max) ? max : ""}}${lazy ? "?" : ""}`;
}

const NATIVE_ANCHORS = {
  start: "^",
  end: "$",
  "last-line-end": "(?=\\n?$)",
  "line-start": "(?<![^\\n])",
  "line-end": "(?![^\\n])",
};

/** The whole of Python's meaning, as a JavaScript regex. Python's group N is the named group `gN`. */
export function toNative(tree: RegexNode): RegExp {
  let atomics = 0;
  const write = (node: RegexNode): string => {
    switch (node.type) {
      case "set":
        return nativeSet(node);
      case "anchor":
        return NATIVE_ANCHORS[node.at];
      case "boundary": {
        const word = `[${(node.ascii ? ASCII_CATEGORIES : UNICODE_CATEGORIES).w}]`;
        const edge = `(?<=${word})(?!${word})|(?<!${word})(?=${word})`;
        return node.negated ? `(?!${edge})` : `(?:${edge})`;
      }
      case "choice":
        return `(?:${node.options.map((option) => option.map(write).join("")).join("|")})`;
      case "group":
        return `(?<g${node.index}>${write(node.body)})`;
      case "look":
        return `(?${node.behind ? "<" : ""}${node.negated ? "!" : "="}${write(node.body)})`;
      case "atomic": {
        // A lookahead never backtracks, so matching what it captured is an atomic group.
        const name = `atomic${atomics++}`;
        return `(?=(?<${name}>${write(node.body)}))\\k<${name}>`;
      }
      case "reference":
        return `\\k<g${node.index}>`;
      case "repeat":
        return `(?:${write(node.body)})${quantifier(node)}`;
    }
  };
  return new RegExp(write(tree), "u");
}

const PRINTABLE_ASCII = Array.from({ length: 0x7f - 0x20 }, (_, index) => String.fromCharCode(0x20 + index));
const hex = (character: string) => `\\x${character.charCodeAt(0).toString(16)}`;

/** Whether `toRe2` holds for this text. Every URL passes. */
export function isPrintableAscii(text: string): boolean {
  return /^[ -~]*$/.test(text);
}

/**
 * The pattern for RE2, which runs in linear time, or nothing if it needs backtracking. It is right only for one
 * line of printable ASCII, where RE2's idea of a word, a digit and a line's end agrees with Python's.
 */
export function toRe2(tree: RegexNode): string | undefined {
  let backtracks = false;
  const write = (node: RegexNode): string => {
    switch (node.type) {
      case "set": {
        const native = new RegExp(nativeSet(node), "u");
        const matched = PRINTABLE_ASCII.filter((character) => native.test(character));
        // RE2 has no empty set, and no printable text holds a NUL.
        return `[${matched.map(hex).join("") || "\\x00"}]`;
      }
      case "anchor":
        return node.at.endsWith("start") ? "^" : "$";
      case "boundary":
        return node.negated ? "\\B" : "\\b";
      case "choice":
        return `(?:${node.options.map((option) => option.map(write).join("")).join("|")})`;
      case "group":
        return `(${write(node.body)})`;
      case "repeat":
        return `(?:${write(node.body)})${quantifier(node)}`;
      default:
        backtracks = true;
        return "";
    }
  };
  const source = write(tree);
  return backtracks ? undefined : source;
}
