// Finds the lists that a page shows, and ranks them. The way through:
//
// 1. `groups.ts` finds siblings that are built alike, and joins those of one list that lie in several containers.
// 2. `ranking.ts` scores them by what they show (`measures.ts`) and where they stand (`places.ts`).
// 3. `row-selector.ts` finds a selector for the one that is chosen, and `columns/` its columns, types and key.
import type { Element } from "domhandler";
import type { Page } from "../../html/page.ts";
import { closest } from "../../html/tree.ts";
import { shareOf } from "../counting.ts";
import { siblingGroupsOf, withKin } from "./groups.ts";
import { rankRows, type ScoredRows, scoreRows } from "./ranking.ts";

const MAX_CANDIDATES = 16;

/** Whether most rows of `one` are rows of `other`, or lie within them. */
function liesIn(one: ScoredRows, other: ScoredRows): boolean {
  const rows = new Set(other.rows);
  return shareOf(one.rows, (row) => closest(row, (outer) => rows.has(outer))) > 0.5;
}

/** The best of the groups, each with the rest of its list. */
function candidatesAmong(page: Page, groups: readonly ScoredRows[]): ScoredRows[] {
  const candidates: ScoredRows[] = [];
  const taken = new Set<Element>();
  for (const { rows } of groups) {
    if (candidates.length >= MAX_CANDIDATES) break;
    if (rows.every((row) => taken.has(row))) continue;
    const whole = withKin(page, rows);
    for (const row of whole) taken.add(row);
    candidates.push(scoreRows(page, whole));
  }
  return candidates;
}

/** The best first. None is a part of a better one, or holds one. `accepts` narrows the choice. */
export function findLists(page: Page, accepts: (rows: readonly Element[]) => boolean = () => true): ScoredRows[] {
  const groups = siblingGroupsOf(page)
    .map((rows) => scoreRows(page, rows))
    .sort((one, other) => other.score - one.score);
  const accepted = new Set(groups.filter(({ rows }) => accepts(rows)));
  const candidates = candidatesAmong(page, [...accepted]);
  // The lists that were not accepted still show which of the others are mere containers.
  const refused = candidatesAmong(
    page,
    groups.filter((group) => !accepted.has(group)),
  );
  const lists: ScoredRows[] = [];
  for (const list of rankRows(page, candidates, refused))
    if (!lists.some((better) => liesIn(list, better) || liesIn(better, list))) lists.push(list);
  return lists;
}
