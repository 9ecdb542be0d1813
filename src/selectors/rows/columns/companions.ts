// Finds the siblings in which a row goes on: a term's description, a story's second line, the heading above a teaser.
import type { Element } from "domhandler";
import { shareOf, tally } from "../../counting.ts";
import { previousElement } from "../../relatives.ts";
import { isHeading, isSilent, nextElement } from "../measures.ts";
import { kindOf } from "../shapes.ts";
import { textOf } from "./column.ts";

export interface Companions {
  /** The way from a row to its companion. */
  xpath: string;
  /** For each row. */
  elements: (Element | undefined)[];
}

const MIN_ACCOMPANIED_SHARE = 0.8;
const MAX_FOLLOWING = 2;

/** Several terms may share one description. */
function descriptionsOf(terms: readonly Element[]): Companions {
  const descriptions = new Map<Element | undefined, Element | undefined>();
  for (const term of terms.toReversed()) {
    const after = nextElement(term);
    descriptions.set(term, after?.name === "dd" ? after : descriptions.get(after));
  }
  return { xpath: "./following-sibling::dd[1]", elements: terms.map((term) => descriptions.get(term)) };
}

/** Undefined unless nearly all of them are of one kind, and show text. */
function asCompanions(siblings: (Element | undefined)[], step: string): Companions | undefined {
  const [[kind] = []] = [...tally(siblings.flatMap((one) => (one ? kindOf(one) : [])))].sort(([, a], [, b]) => b - a);
  const tag = siblings.find((one) => one && kindOf(one) === kind)?.name ?? "";
  const isAlike = (one: Element | undefined) => one && kindOf(one) === kind && !isSilent(one) && textOf(one) !== "";
  if (!/^[a-z][\w-]*$/.test(tag) || shareOf(siblings, isAlike) < MIN_ACCOMPANIED_SHARE) return undefined;
  return { xpath: `./${step}[self::${tag}]`, elements: siblings.map((one) => (one?.name === tag ? one : undefined)) };
}

export function companionsOf(rows: readonly Element[]): Companions[] {
  const [first] = rows as [Element];
  if (first.name === "dt") return [descriptionsOf(rows)];
  const all = new Set(rows);
  const unlessRow = (sibling: Element | undefined) => (sibling && all.has(sibling) ? undefined : sibling);
  const before = asCompanions(rows.map(previousElement).map(unlessRow), "preceding-sibling::*[1]");
  const heading = before?.elements[0];
  if (before && heading && isHeading(heading)) return [before];
  const found: Companions[] = [];
  let siblings: (Element | undefined)[] = [...rows];
  for (let distance = 1; distance <= MAX_FOLLOWING; distance++) {
    siblings = siblings.map((one) => one && unlessRow(nextElement(one)));
    const after = asCompanions(siblings, `following-sibling::*[${distance}]`);
    // What stands before the first row, and after every row but the last, belongs to the row below it.
    const isAbove = before && heading && distance === 1 && !after?.elements.at(-1);
    if (isAbove) return [before];
    if (after) found.push(after);
  }
  return found;
}
