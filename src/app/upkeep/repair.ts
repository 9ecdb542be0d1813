import type { Json } from "../../core/article.ts";
import { pathText, withChanges } from "../../core/difference.ts";
import { ScrapaiError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { obstacleOf, prevailingObstacle } from "../../drift/health/access.ts";
import {
  byKind,
  type PastItem,
  readHistory,
  usualMarks,
  whileItWorked,
  witnesses,
} from "../../drift/health/history.ts";
import { withNotices } from "../../drift/health/notices.ts";
import { revisit } from "../../drift/health/sample.ts";
import type { Mending } from "../../drift/repair/mend.ts";
import { mendWaitSelector, planRepair, type Witness } from "../../drift/repair/plan.ts";
import { Page } from "../../html/page.ts";
import type { Evidence } from "../../selectors/choose.ts";
import { buildSpider, type Spider } from "../../spider/spider.ts";
import { snapshotHtml } from "../../store/snapshot.ts";
import { withProber } from "../runtime/probing.ts";
import { type InProject, inOwnWorkspace } from "../runtime/workspace.ts";
import { findCrawledSpider } from "../spiders/known-spider.ts";
import { type Change, changesBetween, type Saved, saveVersion } from "../spiders/versions.ts";

export interface RepairOptions extends InProject {
  apply?: boolean | undefined;
  /** For each kind of item. */
  pages: number;
}

export interface Repair {
  spider: string;
  /** The stored items whose pages could be fetched again. */
  pages: number;
  fields: { key: string; state: Mending["state"]; fault: string; evidence: Evidence | null; example: Json }[];
  /** Only verified ones. */
  changes: Change[];
  saved: Saved | null;
}

const PAGES_WITHOUT_A_FIELD = 2;

/** Beside the fullest items, some that lack an optional field, on which its selector must find nothing. */
function chooseItems(history: PastItem[], count: number): PastItem[] {
  const all = [...new Set(history.flatMap(({ marks }) => [...marks]))];
  const chosen = witnesses(history, count, [
    ...new Set([...usualMarks(history), ...all.filter((mark) => mark.startsWith("field:"))]),
  ]);
  const lacking = all.flatMap((mark) =>
    mark.startsWith("field:")
      ? whileItWorked(history, mark)
          .filter(({ marks }) => !marks.has(mark))
          .slice(0, PAGES_WITHOUT_A_FIELD)
      : [],
  );
  return [...new Set([...chosen, ...lacking])];
}

async function fetchWitnesses(
  kinds: Map<string, PastItem[]>,
  given: Spider,
  options: RepairOptions,
  log: Log,
): Promise<Witness[]> {
  // The wait selector may be among what has broken.
  const spider = { ...given, settings: { ...given.settings, KEEP_HTML: true, PLAYWRIGHT_WAIT_SELECTOR: undefined } };
  const fetched = await withProber(options.runtime, spider, { log, signal: new AbortController().signal }, (prober) =>
    revisit(
      prober,
      spider,
      [...kinds.values()].flatMap((items) => chooseItems(items, options.pages)),
    ),
  );
  const visits = withNotices(fetched, spider.settings.DEFAULT_CHARSET);
  const barred = prevailingObstacle(visits);
  if (barred)
    throw new ScrapaiError(barred.obstacle, `nothing can be verified, so nothing was changed: ${barred.message}.`);
  return visits.flatMap((visit) => {
    const { snapshot, reason } = visit.result;
    return snapshot && !obstacleOf(visit) && reason?.code !== "soft_404"
      ? {
          past: visit.past,
          page: new Page(snapshotHtml(snapshot, spider.settings.DEFAULT_CHARSET), snapshot.url),
        }
      : [];
  });
}

/** Finds the stored values in the pages as they are today. It stores no item, and saves the spider only with `apply`. */
export function repair(reference: string, options: RepairOptions, log: Log): Promise<Repair> {
  return inOwnWorkspace(options, async (workspace) => {
    const { source, spider, stored } = await findCrawledSpider(reference, workspace);
    const { definition } = source;
    const kinds = byKind(await readHistory(stored, spider, workspace.store));
    if (kinds.size === 0)
      throw new ScrapaiError(
        "no_items",
        `${stored.name} has no items, so no right values are known. "scrapai new" writes a spider from scratch.`,
      );
    const fetched = await fetchWitnesses(kinds, spider, options, log);
    if (fetched.length === 0)
      throw new ScrapaiError(
        "no_pages",
        `none of the stored items' pages can be fetched now, so nothing can be verified and nothing was changed. "scrapai new" writes a spider from scratch.`,
      );
    const mendings = [...kinds].flatMap(([kind, history]) =>
      planRepair(
        definition,
        spider,
        kind,
        fetched.filter(({ past }) => history.includes(past)),
        history,
      ),
    );
    mendings.push(
      ...mendWaitSelector(
        definition,
        spider,
        fetched.map(({ page }) => page),
        mendings,
      ),
    );
    const mended = withChanges(
      definition,
      mendings.flatMap(({ edits }) => edits),
    );
    buildSpider(mended, { file: "the repaired spider", plugins: spider.plugins });
    const changes = changesBetween(definition, mended);
    return {
      spider: stored.name,
      pages: fetched.length,
      fields: mendings.map(({ path, state, fault, evidence = null, example = null }) => ({
        key: pathText(path),
        state,
        fault,
        evidence,
        example,
      })),
      changes,
      saved:
        options.apply && changes.length > 0
          ? await saveVersion({ ...stored, file: source.path ?? stored.file }, definition, mended, workspace)
          : null,
    };
  });
}
