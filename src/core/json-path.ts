// A path into JSON: `data.items.0.name`, `items.*.id`, `prices["1.5 l"]`, or `$` for the value itself.
import type { Json } from "./article.ts";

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

  /** Whether the list that would hold the entries is there, even if it is empty. A reply that is an error has none. */
  findsListIn(root: Json): boolean {
    const steps = this.#steps ?? [];
    const firstBranch = steps.indexOf(EACH);
    const [outermost] = follow(root, firstBranch < 0 ? steps : steps.slice(0, firstBranch));
    return typeof outermost === "object" && outermost !== null;
  }

  #plainValues(root: Json): Json[] {
    return this.#plainKeys ? follow(root, this.#plainKeys) : [];
  }

  #stepValues(root: Json): Json[] {
    return this.#steps ? follow(root, this.#steps) : [];
  }
}
