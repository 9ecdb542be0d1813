// Carries a draft's changes over to a newer version of its spider.
import { isDeepStrictEqual } from "node:util";
import { type Difference, differences, type Path, pathText, withChanges } from "../../../core/difference.ts";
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

const startsWith = (path: Path, start: Path) => start.every((key, index) => path[index] === key);

function clash(one: Difference, other: Difference): boolean {
  return !isDeepStrictEqual(one, other) && (startsWith(one.path, other.path) || startsWith(other.path, one.path));
}

/** @throws ScrapaiError `conflict` if both have changed one key */
export function rebased(draft: Definition, base: Definition, current: Definition): Definition {
  const own = changesBetween(base, draft);
  const others = changesBetween(base, current);
  const clashing = others.filter((other) => own.some((change) => clash(change, other)));
  if (clashing.length === 0) return withChanges(current, own);
  const keys = clashing.map(({ path }) => pathText(path)).join(", ");
  throw new ScrapaiError(
    "conflict",
    `A newer version of the spider also changes ${keys}. Discard the picks, and make them again.`,
  );
}
