// A path into JSON: `data.items.0.name`, `items.*.id`, `prices["1.5 l"]`, or `$` for the value itself.
import type { Json } from "./article.ts";
import { startOf } from "./well-formed.ts";

/** The step `*`: each entry of a list, or each value of an object. */
const EACH = Symbol("each");
type PathStep = string | typeof EACH;

const ROOT = /^\$(?=$|[.[])/;
const STEP = /\.?\[(?:"(?<double>[^"]*)"|'(?<single>[^']*)'|(?<index>-?\d+|\*))\]|\.(?<key>[^.[]+)/gy;

/** Nothing if it is not written as a path. */
function stepsOf(source: string): PathStep[] | undefined {
  const written = ROOT.test(source) ? source.slice(1) : `.${source}`;
  const matches = [...written.matchAll(STEP)];
  if (matches.map(([step]) => step).join("") !== written) return undefined;
  return matches.map(({ groups: { double, single, index, key } = {} }) => {
    const bare = index ?? key;
    return bare === "*" ? EACH : (bare ?? double ?? single ?? "");
  });
}

/** A negative index counts from a list's end. */
function take(value: Json, step: PathStep): Json[] {
  if (typeof value !== "object" || value === null) return [];
  if (step === EACH) return Object.values(value);
  if (!Array.isArray(value)) return Object.hasOwn(value, step) ? [value[step] ?? null] : [];
  const entry = /^-?\d+$/.test(step) ? value.at(Number(step)) : undefined;
  return entry === undefined ? [] : [entry];
}

function follow(root: Json, steps: readonly PathStep[]): Json[] {
  return steps.reduce<Json[]>((values, step) => values.flatMap((value) => take(value, step)), [root]);
}

export const isContainer = (value: Json | undefined) => typeof value === "object" && value !== null;

const MAX_DESCRIBED_CHARS = 120;

function describe(value: Json): string {
  if (Array.isArray(value)) return `is a list of ${value.length}`;
  const keys = isContainer(value) ? Object.keys(value) : [];
  const words =
    keys.length > 0 ? `has only ${keys.map((key) => JSON.stringify(key)).join(", ")}` : `is ${JSON.stringify(value)}`;
  return words.length > MAX_DESCRIBED_CHARS ? `${startOf(words, MAX_DESCRIBED_CHARS)}…` : words;
}

const BARE_KEY = /^[\p{L}\p{N}_@:-]+$/u;

/** The path that leads through these keys and indexes. */
export function pathOf(keys: readonly string[]): string {
  const quoted = (key: string) => (key.includes('"') ? `['${key}']` : `["${key}"]`);
  const path = keys.map((key) => (BARE_KEY.test(key) ? `.${key}` : quoted(key))).join("");
  return path.startsWith(".") ? path.slice(1) : `$${path}`;
}

export class JsonPath {
  readonly source: string;
  readonly #steps: PathStep[] | undefined;
  /** Keys such as `$` and `tags[]` exist, so a path that has signs is first read as plain keys between dots. */
  readonly #plainKeys: string[] | undefined;

  constructor(source: string) {
    this.source = source;
    this.#steps = stepsOf(source);
    const isPlain = this.#steps !== undefined && !/[$*[]/.test(source);
    this.#plainKeys = isPlain ? undefined : source.split(".");
  }

  /** False for a filter, a slice or `..`, which only other tools' paths have. */
  get isWellFormed(): boolean {
    return this.#steps !== undefined;
  }

  get steps(): string[] {
    return (this.#steps ?? []).map((step) => (step === EACH ? "*" : step));
  }

  /** Whether it has a `*`, and so leads to any number of values. */
  get branches(): boolean {
    return this.#steps?.includes(EACH) ?? false;
  }

  /** The value at the path, or null. With a `*`, the list of all such values. */
  valueIn(root: Json): Json {
    const [plain] = this.#plainValues(root);
    if (plain !== undefined) return plain;
    const values = this.#stepValues(root);
    return this.branches ? values : (values[0] ?? null);
  }

  /** The entries of each list at the path, or what a last `*` gives. Any other value there is one entry. */
  entriesIn(root: Json): Json[] {
    const plain = this.#plainValues(root);
    const values = plain.length > 0 ? plain : this.#stepValues(root);
    const entries = this.#steps?.at(-1) === EACH ? values : values.flat();
    return entries.filter((entry) => entry !== null);
  }

  /** Where the path gets lost, in words. Nothing if it leads to a value, even null, or into a list that is empty. */
  lossIn(root: Json): string | undefined {
    if (this.#plainValues(root).length > 0) return undefined;
    let values = [root];
    for (const [index, step] of (this.#steps ?? []).entries()) {
      const inner = values.flatMap((value) => take(value, step));
      const [outer] = values;
      const isLost = inner.length === 0 && !(step === EACH && values.every(isContainer));
      if (isLost && outer !== undefined) {
        const place = index === 0 ? "the JSON" : `"${this.steps.slice(0, index).join(".")}"`;
        return `${place} ${describe(outer)}`;
      }
      values = inner;
    }
    return undefined;
  }

  #plainValues(root: Json): Json[] {
    return this.#plainKeys ? follow(root, this.#plainKeys) : [];
  }

  #stepValues(root: Json): Json[] {
    return this.#steps ? follow(root, this.#steps) : [];
  }
}
