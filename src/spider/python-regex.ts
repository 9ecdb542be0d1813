// Parses a regex in Python's syntax into a tree. regex-dialects.ts writes that tree for the engines that run it.

/** A pattern that Python's `re` would refuse, or that uses the little we cannot run. */
export class RegexSyntaxError extends Error {}

export type Category = "d" | "D" | "w" | "W" | "s" | "S";
export type SetMember = { from: number; to: number } | { category: Category };

/** Flags are resolved while parsing, so each node says exactly what it matches. */
export type RegexNode =
  | { type: "set"; members: SetMember[]; negated: boolean; ignoreCase: boolean; ascii: boolean }
  | { type: "anchor"; at: "start" | "end" | "last-line-end" | "line-start" | "line-end" }
  | { type: "boundary"; negated: boolean; ascii: boolean }
  | { type: "choice"; options: RegexNode[][] }
  | { type: "group"; index: number; name: string | undefined; body: RegexNode }
  | { type: "look"; behind: boolean; negated: boolean; body: RegexNode }
  | { type: "atomic"; body: RegexNode }
  | { type: "reference"; index: number }
  | { type: "repeat"; min: number; max: number; lazy: boolean; body: RegexNode };

const MAX_GROUP_NESTING = 100;
const CONTROL_ESCAPES: Record<string, number> = { a: 7, f: 12, n: 10, r: 13, t: 9, v: 11 };
const NEWLINE = 10;
const BACKSPACE = 8;

const single = (code: number): SetMember => ({ from: code, to: code });

/** `*`, `+`, `?` or `{low,high}`, and then `?` for a lazy one or `+` for a possessive one. */
const QUANTIFIER = /(?:(?<sign>[*+?])|\{(?!\})(?<low>\d*)(?<comma>,?)(?<high>\d*)\})(?<mode>[?+]?)/y;
const MAX_REPEATS = 2 ** 31 - 1;
const UNBOUNDED = Number.POSITIVE_INFINITY;

function boundsOf({ groups }: RegExpExecArray): { min: number; max: number } {
  const { sign, low, comma, high } = groups ?? {};
  if (sign) return { min: sign === "+" ? 1 : 0, max: sign === "?" ? 1 : UNBOUNDED };
  if (!comma) return { min: Number(low), max: Number(low) };
  // A count with too many digits for a number is too large, not endless.
  return { min: Number(low), max: high === "" ? UNBOUNDED : Math.min(Number(high), Number.MAX_VALUE) };
}

class Parser {
  #at = 0;
  #groups = 0;
  #depth = 0;
  #flags = "";
  readonly #closed = new Set<number>();
  readonly #names = new Map<string, number>();
  readonly #source: string;

  constructor(source: string) {
    this.#source = source;
  }

  parse(): RegexNode {
    const takeFlags = () => this.#take(/\(\?([aimsux]+)\)/y)?.[1];
    for (let flags = takeFlags(); flags; flags = takeFlags()) this.#flags += flags;
    const tree = this.#choice();
    if (this.#at < this.#source.length) this.#fail('a ")" closes nothing');
    return tree;
  }

  #fail(problem: string): never {
    throw new RegexSyntaxError(`${problem} at position ${this.#at}`);
  }

  #take(sticky: RegExp): RegExpExecArray | null {
    sticky.lastIndex = this.#at;
    const found = sticky.exec(this.#source);
    if (found) this.#at = sticky.lastIndex;
    return found;
  }

  #character(missing: string): number {
    return this.#take(/./suy)?.[0].codePointAt(0) ?? this.#fail(missing);
  }

  #set(members: SetMember[], negated = false): RegexNode {
    return { type: "set", members, negated, ignoreCase: this.#flags.includes("i"), ascii: this.#flags.includes("a") };
  }

  #choice(): RegexNode {
    const options = [this.#sequence()];
    while (this.#take(/\|/y)) options.push(this.#sequence());
    return { type: "choice", options };
  }

  /** Takes a comment, or under the flag `x` also white space, and says whether there was any. */
  #skipIgnored(): boolean {
    if (this.#take(/\(\?#[^)]*\)/y)) return true;
    return this.#flags.includes("x") && this.#take(/[ \t-\r]+|#.*/y) !== null;
  }

  #sequence(): RegexNode[] {
    const nodes: RegexNode[] = [];
    let mayRepeatLast = false;
    while (this.#at < this.#source.length && !this.#take(/(?=[|)])/y)) {
      if (this.#skipIgnored()) continue;
      const quantifier = this.#take(QUANTIFIER);
      if (quantifier && !mayRepeatLast) this.#fail(`"${quantifier[0]}" has nothing to repeat`);
      const node = quantifier ? this.#repeat(nodes.pop() as RegexNode, quantifier) : this.#atom();
      nodes.push(node);
      mayRepeatLast = !quantifier && node.type !== "anchor" && node.type !== "boundary";
    }
    return nodes;
  }

  #repeat(body: RegexNode, quantifier: RegExpExecArray): RegexNode {
    const { min, max } = boundsOf(quantifier);
    const mode = quantifier.groups?.mode;
    if (max < min) this.#fail("a repeat's minimum is above its maximum");
    if (min > MAX_REPEATS || (max !== UNBOUNDED && max > MAX_REPEATS)) this.#fail("a repeat count is too large");
    const repeat: RegexNode = { type: "repeat", min, max, lazy: mode === "?", body };
    return mode === "+" ? { type: "atomic", body: repeat } : repeat;
  }

  #atom(): RegexNode {
    const multiline = this.#flags.includes("m");
    if (this.#take(/\(/y)) return this.#group();
    if (this.#take(/\[/y)) return this.#bracket();
    if (this.#take(/\./y)) return this.#set(this.#flags.includes("s") ? [] : [single(NEWLINE)], true);
    if (this.#take(/\^/y)) return { type: "anchor", at: multiline ? "line-start" : "start" };
    if (this.#take(/\$/y)) return { type: "anchor", at: multiline ? "line-end" : "last-line-end" };
    if (this.#take(/\\A/y)) return { type: "anchor", at: "start" };
    if (this.#take(/\\[Zz]/y)) return { type: "anchor", at: "end" };
    const boundary = this.#take(/\\[bB]/y);
    if (boundary) return { type: "boundary", negated: boundary[0] === "\\B", ascii: this.#flags.includes("a") };
    const reference = this.#take(/\\(?![0-7]{3})([1-9]\d?)/y);
    if (reference) return this.#reference(Number(reference[1]));
    return this.#set([this.#member()]);
  }

  #reference(index: number | undefined): RegexNode {
    if (index === undefined || !this.#closed.has(index)) this.#fail("a reference names no earlier group");
    return { type: "reference", index };
  }

  #member(): SetMember {
    if (!this.#take(/\\/y)) return single(this.#character('a "[" is never closed'));
    const category = this.#take(/[dDwWsS]/y);
    if (category) return { category: category[0] as Category };
    const octal = this.#take(/[0-7]{1,3}/y);
    if (octal) return single(Number.parseInt(octal[0], 8));
    const hex = this.#take(/x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}/y);
    if (hex) return single(Number.parseInt(hex[0].slice(1), 16));
    const letter = this.#take(/[A-Za-z89]/y)?.[0];
    if (letter === undefined) return single(this.#character("a backslash ends the pattern"));
    if (letter === "N") this.#fail("\\N{…} is not supported; write the character itself");
    // Outside brackets, `\b` has been taken as a boundary already.
    if (letter === "b") return single(BACKSPACE);
    return single(CONTROL_ESCAPES[letter] ?? this.#fail(`"\\${letter}" is not an escape in Python`));
  }

  #bracket(): RegexNode {
    const negated = this.#take(/\^/y) !== null;
    const members: SetMember[] = [];
    do {
      const first = this.#member();
      if (!this.#take(/-(?!\])/y)) {
        members.push(first);
        continue;
      }
      const last = this.#member();
      if ("category" in first || "category" in last || last.to < first.from)
        this.#fail("a character range is not valid");
      members.push({ from: first.from, to: last.to });
    } while (!this.#take(/\]/y));
    return this.#set(members, negated);
  }

  #group(): RegexNode {
    const reference = this.#take(/\?P=([^)]*)\)/y);
    if (reference) return this.#reference(this.#names.get(reference[1] ?? ""));
    const look = this.#take(/\?(<?)([=!])/y);
    if (look) return { type: "look", behind: look[1] === "<", negated: look[2] === "!", body: this.#body() };
    if (this.#take(/\?>/y)) return { type: "atomic", body: this.#body() };
    const scoped = this.#take(/\?([aimsux]*)(?:-([imsx]+))?:/y);
    if (scoped) return this.#body([...(this.#flags + scoped[1])].filter((flag) => !scoped[2]?.includes(flag)).join(""));
    const name = this.#take(/\?P<([\p{L}_][\p{L}\p{N}_]*)>/uy)?.[1];
    if (name === undefined) this.#refuseExtension();
    else if (this.#names.has(name)) this.#fail(`two groups are named "${name}"`);
    const index = ++this.#groups;
    if (name !== undefined) this.#names.set(name, index);
    const body = this.#body();
    this.#closed.add(index);
    return { type: "group", index, name, body };
  }

  #refuseExtension(): void {
    if (this.#take(/\?</y)) this.#fail("a named group is written (?P<name>…) in Python");
    if (this.#take(/\?\(/y)) this.#fail("conditional groups are not supported; use alternatives");
    if (this.#take(/\?[aimsux]+\)/y)) this.#fail("flags must be at the start of the pattern");
    if (this.#take(/\?/y)) this.#fail('"(?" starts nothing that Python knows');
  }

  #body(flags = this.#flags): RegexNode {
    if (++this.#depth > MAX_GROUP_NESTING) this.#fail(`groups are nested more than ${MAX_GROUP_NESTING} deep`);
    const outerFlags = this.#flags;
    this.#flags = flags;
    const body = this.#choice();
    if (!this.#take(/\)/y)) this.#fail('a "(" is never closed');
    this.#flags = outerFlags;
    this.#depth--;
    return body;
  }
}

/** @throws RegexSyntaxError */
export function parsePythonRegex(source: string): RegexNode {
  return new Parser(source).parse();
}

function childrenOf(node: RegexNode): RegexNode[] {
  if (node.type === "choice") return node.options.flat();
  return "body" in node ? [node.body] : [];
}

/** Each group's name, in the order of their numbers. */
export function groupNames(node: RegexNode): (string | undefined)[] {
  const inner = childrenOf(node).flatMap(groupNames);
  return node.type === "group" ? [node.name, ...inner] : inner;
}
