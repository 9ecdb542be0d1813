// A spider's yield is the share of its pages that give an item. This finds a fall in it.
import type { Outcome } from "../../core/outcomes.ts";
import { sum } from "../../eval/statistics.ts";
import type { RunRecord } from "../../store/store.ts";
import { showsOwnPage } from "./access.ts";
import type { HealthFinding } from "./checkup.ts";
import { describeVisit, type PageVisit } from "./sample.ts";
import { isMost, isTooFew, type Proportion } from "./significance.ts";

/** A page that did not come says nothing of the spider. */
const shouldGiveItem = (visit: PageVisit) =>
  visit.wantsItem && visit.result.outcome !== "failed" && showsOwnPage(visit);

const withoutItem = (visits: PageVisit[]) => visits.filter(({ result }) => !result.item);

function yieldOfRuns(runs: RunRecord[]): Proportion {
  const counts = runs.flatMap((run) => run.counts);
  const total = (wanted: Outcome) => sum(counts.filter(({ outcome }) => outcome === wanted).map(({ count }) => count));
  return { count: total("stored"), of: total("stored") + total("rejected") };
}

/** In words: most stored pages give no item now, or else new pages give far fewer than is usual. */
function describeFall(storedPages: PageVisit[], newPages: PageVisit[], usual: Proportion): string | undefined {
  const lost = withoutItem(storedPages);
  if (isMost(lost.length, storedPages.length))
    return `${lost.length} of ${storedPages.length} stored pages now give no item, e.g. ${describeVisit(lost[0] as PageVisit)}`;
  const empty = withoutItem(newPages);
  if (isTooFew({ count: newPages.length - empty.length, of: newPages.length }, usual))
    return `${empty.length} of ${newPages.length} new pages give no item, e.g. ${describeVisit(empty[0] as PageVisit)}`;
  return undefined;
}

/**
 * Each callback is judged alone first, since those that still work would hide one that has broken. Then all are judged
 * together, since each may have too few pages to tell.
 */
export function yieldFindings(revisits: PageVisit[], newPages: PageVisit[], runs: RunRecord[]): HealthFinding[] {
  const usual = yieldOfRuns(runs);
  const findingsAmong = (isCounted: (visit: PageVisit) => boolean, prefix: string): HealthFinding[] => {
    const counted = (visits: PageVisit[]) => visits.filter(isCounted).filter(shouldGiveItem);
    const fall = describeFall(counted(revisits), counted(newPages), usual);
    return fall ? [{ check: "drift", field: "yield", message: prefix + fall }] : [];
  };
  const together = findingsAmong(() => true, "");
  const callbacks = [...new Set(revisits.map(({ callback }) => callback))];
  if (callbacks.length < 2) return together;
  const alone = callbacks.flatMap((name) => findingsAmong(({ callback }) => callback === name, `${name}: `));
  return alone.length > 0 ? alone : together;
}
