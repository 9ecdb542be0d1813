// Plans a spider's repair: it looks for the stored values in their pages as those are today.
import { isDeepStrictEqual } from "node:util";
import type { Json } from "../../core/article.ts";
import { type Path, pathText, valueAt, withChanges } from "../../core/difference.ts";
import { ScrapaiError } from "../../core/errors.ts";
import type { SelectorEvidence } from "../../selectors/choose.ts";
import { buildSpider, type Spider } from "../../spider/spider.ts";
import { byKind, readHistory } from "../health/history.ts";
import { withNotices } from "../health/notices.ts";
import type { PageSource } from "../health/page-source.ts";
import type { SpiderRecords } from "../health/records.ts";
import { examineListing } from "../rows/examine.ts";
import { visitListings } from "../rows/listings.ts";
import { mendsKeptPages } from "./kept-design.ts";
import { mendListing, type RowsRepair } from "./listing/listing.ts";
import type { Mending } from "./mending.ts";
import { mendKind } from "./one-kind.ts";
import { type ComparedValues, compareWitnesses, type FieldSample, fieldAt, samplesOf } from "./samples.ts";
import { mendWaitSelector } from "./wait-selector.ts";
import { chooseItems, demandAccess, fetchWitnesses } from "./witnesses.ts";

/** A mending as it is reported. */
export interface FieldRepair {
  key: string;
  state: Mending["state"];
  fault: string;
  evidence: SelectorEvidence | null;
  example: Json;
  /** The item's field that it fills. */
  field: string | null;
  /** What the spider has at `key`. */
  selector: unknown;
  changes: { key: string; path: Path; before: unknown; after: unknown }[];
  samples: FieldSample[];
}

export interface RepairPlan {
  /** The stored pages that could be fetched again. */
  pages: number;
  fields: FieldRepair[];
  rows: RowsRepair[];
  /** Whether `reextract` would mend stored items after the changes. */
  mendsKept: boolean;
  /** The spider's definition with the verified changes. */
  mended: Record<string, unknown>;
}

interface Sources {
  pages: PageSource;
  records: SpiderRecords;
}

const FROM_SCRATCH = '"scrapai new" writes a spider from scratch.';

function fieldRepair(mending: Mending, definition: unknown, compared: readonly ComparedValues[]): FieldRepair {
  const { path, state, fault, evidence = null, example = null, edits } = mending;
  const writtenAt = (place: Path) => valueAt(definition, place) ?? null;
  const changes = edits
    .map(({ path, after = null }) => ({ key: pathText(path), path, before: writtenAt(path), after }))
    .filter(({ before, after }) => !isDeepStrictEqual(before, after));
  const field = fieldAt(path);
  const samples = field === null || state === "working" ? [] : samplesOf(field, compared);
  return { key: pathText(path), state, fault, evidence, example, field, selector: writtenAt(path), changes, samples };
}

/** The callbacks with `rows` that have stored some, each with its pages as they are today. */
async function mendListings(spider: Spider, pageCount: number, { pages, records }: Sources) {
  const listings = await visitListings({ spider, pages }, await records.pagesOfRows(), [], pageCount);
  const mended = [];
  for (const listing of listings.filter(({ storedPages }) => storedPages.length > 0)) {
    demandAccess(withNotices(listing.visits, spider.settings.DEFAULT_CHARSET));
    mended.push(await mendListing(await examineListing(listing, { spider, records }), spider, records));
  }
  return mended;
}

/** @throws ScrapaiError if there is no stored item whose page can be fetched */
export async function planRepair(
  { spider, pagesPerKind }: { spider: Spider; pagesPerKind: number },
  { pages, records }: Sources,
): Promise<RepairPlan> {
  const history = await readHistory(spider, records);
  const kinds = byKind(history);
  const listings = await mendListings(spider, pagesPerKind, { pages, records });
  if (kinds.size + listings.length === 0)
    throw new ScrapaiError("no_items", `${spider.name} has no items, so no right values are known. ${FROM_SCRATCH}`);
  const chosen = [...kinds.values()].flatMap((items) => chooseItems(items, pagesPerKind));
  const witnesses = await fetchWitnesses(chosen, spider, pages);
  const fetchedPages = [...witnesses.map(({ page }) => page), ...listings.flatMap((listing) => listing.pages)];
  if (fetchedPages.length === 0)
    throw new ScrapaiError(
      "no_pages",
      `none of the stored items' pages can be fetched now, so nothing can be verified and nothing was changed. ${FROM_SCRATCH}`,
    );

  const ofKinds = [...kinds].map(([kind, items]) => {
    const own = witnesses.filter(({ past }) => items.includes(past));
    return { witnesses: own, mendings: mendKind(spider, { kind, history: items, witnesses: own }) };
  });
  const ofSelectors = [...ofKinds, ...listings].flatMap(({ mendings }) => mendings);
  const ofWaiting = mendWaitSelector(spider, fetchedPages, ofSelectors);
  const [definition, options] = spider.recipe;
  const edits = [...ofSelectors, ...ofWaiting].flatMap((mending) => mending.edits);
  const mended = withChanges(definition, edits);
  // This throws if the changes have made a spider that could not run.
  const { plugins, root } = spider;
  const mendedSpider = buildSpider(mended, { ...options, file: "the repaired spider", plugins, root });

  const parts: { mendings: Mending[]; compared: ComparedValues[] }[] = [];
  for (const { mendings, witnesses } of ofKinds) {
    const isBroken = mendings.some(({ state }) => state !== "working");
    parts.push({ mendings, compared: isBroken ? await compareWitnesses(witnesses, mendedSpider) : [] });
  }
  parts.push(...listings, { mendings: ofWaiting, compared: [] });
  return {
    pages: fetchedPages.length,
    fields: parts.flatMap(({ mendings, compared }) => mendings.map((one) => fieldRepair(one, definition, compared))),
    rows: listings.map(({ rows }) => rows),
    mendsKept: edits.length > 0 && (await mendsKeptPages(history, { spider, mended: mendedSpider, records })),
    mended,
  };
}
