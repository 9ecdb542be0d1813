import { unescape as decodeEscapes } from "node:querystring";
import type { RE2JS } from "re2js";
import { lazyPackage } from "../core/lazy.ts";
import { MAX_PATTERN_CHARS } from "../core/limits.ts";
import { TIMED_OUT, withinTime } from "../core/time-limit.ts";
import { takePatternRoom } from "./caller-limits.ts";
import { groupNames, parsePythonRegex, RegexSyntaxError } from "./python-regex.ts";
import { isPrintableAscii, toNative, toRe2 } from "./regex-dialects.ts";

const re2js = lazyPackage<typeof import("re2js")>("re2js");

const BACKTRACKING_LIMIT_MS = 250;
/** A pattern that ran away halves its allowance, so that a page of bad links costs seconds and not minutes. */
const SHORTEST_LIMIT_MS = 10;

function compileLinear(source: string | undefined): RE2JS | undefined {
  try {
    return source === undefined ? undefined : re2js().RE2JS.compile(source);
  } catch {
    // RE2 refuses repeat counts above 1000, which Python allows.
    return undefined;
  }
}

/** A user's regex in Python's syntax. It matches anywhere in the text, and cannot hang. */
export class Pattern {
  readonly source: string;
  readonly #linear: RE2JS | undefined;
  readonly #native: RegExp;
  readonly #groupNames: (string | undefined)[];
  #limitMs = BACKTRACKING_LIMIT_MS;

  /** @throws RegexSyntaxError, or ConfigError within `withinPatternLimit` */
  constructor(source: string) {
    if (source.length > MAX_PATTERN_CHARS)
      throw new RegexSyntaxError(`it is over ${MAX_PATTERN_CHARS} characters long`);
    const tree = parsePythonRegex(source);
    takePatternRoom(tree);
    this.source = source;
    this.#native = toNative(tree);
    this.#groupNames = groupNames(tree);
    this.#linear = compileLinear(toRe2(tree));
  }

  test(text: string): boolean | typeof TIMED_OUT {
    if (this.#linear && isPrintableAscii(text)) return this.#linear.test(text);
    return this.#limited(() => this.#native.test(text));
  }

  get groups(): number {
    return this.#groupNames.length;
  }

  /** A group of the first match, by number or name: `null` if it took no part, and nothing without the match or the group. */
  group(text: string, group: number | string): string | null | undefined {
    const exists = typeof group === "number" ? group <= this.groups : this.#groupNames.includes(group);
    if (!exists) return undefined;
    const index = typeof group === "number" ? group : this.#groupNames.indexOf(group) + 1;
    const found = this.#limited(() => this.#native.exec(text));
    if (found === null || found === TIMED_OUT) return undefined;
    return index === 0 ? found[0] : (found.groups?.[`g${index}`] ?? null);
  }

  #limited<T>(match: () => T): T | typeof TIMED_OUT {
    const result = withinTime(this.#limitMs, match);
    if (result === TIMED_OUT) this.#limitMs = Math.max(SHORTEST_LIMIT_MS, Math.floor(this.#limitMs / 2));
    return result;
  }

  /** URLs are percent-encoded, so a pattern like `/économie/` is also tried on the URL as an address bar shows it. */
  testUrl(url: string): boolean | typeof TIMED_OUT {
    const result = this.test(url);
    const mayMatchDecoded = result === false && url.includes("%") && /\P{ASCII}/u.test(this.source);
    return mayMatchDecoded ? this.test(decodeEscapes(url)) : result;
  }
}
