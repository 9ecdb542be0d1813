import { isDeepStrictEqual } from "node:util";

export type Path = (string | number)[];

/** `undefined` on one side means that the key is absent there. */
export interface Difference {
  path: Path;
  before: unknown;
  after: unknown;
}

const isContainer = (value: unknown): value is Record<string | number, unknown> =>
  typeof value === "object" && value !== null;
const inside = (value: unknown, key: string | number) =>
  isContainer(value) && Object.hasOwn(value, key) ? value[key] : undefined;

export const valueAt = (root: unknown, path: Path) => path.reduce(inside, root);

/** Such as `rules[0].allow`. */
export function pathText(path: Path): string {
  const steps = path.map((key, index) => {
    if (typeof key === "number") return `[${key}]`;
    return index === 0 ? key : `.${key}`;
  });
  return steps.join("");
}

/** The smallest parts of two JSON values that differ. A list whose length differs counts as one part. */
export function differences(before: unknown, after: unknown, path: Path = []): Difference[] {
  if (isDeepStrictEqual(before, after)) return [];
  const areLists = Array.isArray(before) && Array.isArray(after) && before.length === after.length;
  const areObjects = isContainer(before) && isContainer(after) && !Array.isArray(before) && !Array.isArray(after);
  if (!areLists && !areObjects) return [{ path, before, after }];
  const keys = areLists
    ? [...before.keys()]
    : [...new Set([before, after].flatMap((side) => Object.keys(side as object)))];
  return keys.flatMap((key) => differences(inside(before, key), inside(after, key), [...path, key]));
}

/** A copy with each difference's `after` in place. */
export function withChanges<T>(root: T, changes: readonly Pick<Difference, "path" | "after">[]): T {
  const copy = structuredClone(root);
  for (const { path, after } of changes) {
    let parent = copy as Record<string | number, unknown>;
    for (const key of path.slice(0, -1)) {
      if (!isContainer(inside(parent, key))) parent[key] = {};
      parent = parent[key] as typeof parent;
    }
    const key = path.at(-1) as string | number;
    if (after === undefined) delete parent[key];
    else parent[key] = after;
  }
  return copy;
}
