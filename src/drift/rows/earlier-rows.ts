// Finds the crawls that a redesign may have spoiled, and the rows as they were before. Without these, one crawl would
// make wrong rows the standard.
import type { Callback } from "../../spider/schema.ts";
import type { ItemVersion, RunRecord } from "../../store/store.ts";
import { rememberedSince } from "../health/overwrites.ts";
import { editTimesOf, type SpiderRevision } from "../health/spider-edits.ts";
import { type ComparedItem, comparedRow } from "./pairing.ts";
import { isSameFault, type RowFault, rowFaults } from "./row-faults.ts";
import { MAY_BE_SHOWN } from "./shown-values.ts";

export interface VersionedRow {
  key: string;
  pageUrl: string;
  /** Oldest first. */
  versions: ItemVersion[];
}

/** A crawl that changed the rows as a redesign does. */
export interface SuspectCrawl {
  before: ComparedItem[];
  faults: RowFault[];
}

const END_OF_TIME = "9999";

function rowsBefore(time: string, rows: readonly VersionedRow[]): ComparedItem[] {
  return rows.flatMap(({ key, pageUrl, versions }) => {
    const version = versions.findLast(({ at }) => at < time);
    return version && version.change !== "removed" ? comparedRow({ key, item: version.values }, pageUrl) : [];
  });
}

/** What changed with an edit of the spider is its editor's doing. */
function isEditedSince(time: string, fault: RowFault, callback: Callback, revisions: readonly SpiderRevision[]) {
  const names = fault.part === "key" ? ["key", ...(callback.rows?.key ?? [])] : [fault.name];
  return names.some((name) => editTimesOf(name, revisions).some((edited) => edited > time));
}

/** Oldest first, as `runs` must be. */
export function suspectCrawls(
  callback: Callback,
  rows: readonly VersionedRow[],
  runs: readonly RunRecord[],
  revisions: readonly SpiderRevision[],
): SuspectCrawl[] {
  const storing = runs.filter(({ counts }) => counts.some(({ outcome }) => outcome === "stored"));
  const suspects: SuspectCrawl[] = [];
  for (const [index, { startedAt }] of storing.entries()) {
    const previous = storing[index - 1];
    if (!previous || startedAt < rememberedSince()) continue;
    const before = rowsBefore(startedAt, rows);
    const after = rowsBefore(storing[index + 1]?.startedAt ?? END_OF_TIME, rows);
    if (before.length === 0 || after.length === 0) continue;
    // A field's second such change may be the site's return to its old design.
    const isRepeated = (fault: RowFault) =>
      fault.part !== "rows" && suspects.some(({ faults }) => faults.some((earlier) => isSameFault(earlier, fault)));
    const faults = rowFaults(callback, before, after, MAY_BE_SHOWN).filter(
      (fault) => !isRepeated(fault) && !isEditedSince(previous.startedAt, fault, callback, revisions),
    );
    if (faults.length > 0) suspects.push({ before, faults });
  }
  return suspects;
}
