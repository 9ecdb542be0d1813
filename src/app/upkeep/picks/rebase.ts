// Carries a draft's changes over to a newer version of its spider.
import { isDeepStrictEqual } from "node:util";
import { type Difference, differences, type Path, pathText, valueAt } from "../../../core/difference.ts";
import { ScrapaiError } from "../../../core/errors.ts";
import { isRecord } from "../../../spider/values.ts";

type Definition = Record<string, unknown>;

/** An object that is added counts as its keys, so that two people may each add a setting. A draft always has its name. */
export function changesBetween(before: unknown, after: unknown, path: Path = []): Difference[] {
  return differences(before, after, path).flatMap((change) => {
    if (pathText(change.path) === "name") return [];
    const isAddedObject = change.before === undefined && isRecord(change.after);
    return isAddedObject ? changesBetween({}, change.after, change.path) : change;
  });
}

/** A list is one value: an entry's number may mean another entry in a newer version. Keys that both changed go into `clashes`. */
function merged(base: unknown, own: unknown, other: unknown, path: Path, clashes: Path[]): unknown {
  if (isDeepStrictEqual(own, base)) return other;
  if (isDeepStrictEqual(other, base) || isDeepStrictEqual(own, other)) return own;
  if (!isRecord(own) || !isRecord(other)) return void clashes.push(path);
  const entries = [...new Set([...Object.keys(other), ...Object.keys(own)])].flatMap((key) => {
    const [before, ours, theirs] = [base, own, other].map((side) => valueAt(side, [key]));
    const value = merged(before, ours, theirs, [...path, key], clashes);
    return value === undefined ? [] : [[key, value] as const];
  });
  return Object.fromEntries(entries);
}

/** @throws ScrapaiError `conflict` if both have changed one key or one list */
export function rebased(draft: Definition, base: Definition, current: Definition): Definition {
  const clashes: Path[] = [];
  const definition = merged(base, draft, current, [], clashes) as Definition;
  if (clashes.length === 0) return definition;
  const keys = clashes.map(pathText).join(", ");
  throw new ScrapaiError(
    "conflict",
    `A newer version of the spider also changes ${keys}. Discard the picks, and make them again.`,
  );
}
