// Plans a spider's repair: it looks for the stored values in their pages as those are today.
import type { Json } from "../../core/article.ts";
import { pathText, withChanges } from "../../core/difference.ts";
import { ScrapaiError } from "../../core/errors.ts";
import type { SelectorEvidence } from "../../selectors/choose.ts";
import { buildSpider, type Spider } from "../../spider/spider.ts";
import { byKind, readHistory } from "../health/history.ts";
import { withNotices } from "../health/notices.ts";
import type { PageSource } from "../health/page-source.ts";
import type { SpiderRecords } from "../health/records.ts";
import { examineListing } from "../rows/examine.ts";
import { visitListings } from "../rows/listings.ts";
import { mendListing, type RowsRepair } from "./listing/listing.ts";
import type { Mending } from "./mending.ts";
import { mendKind } from "./one-kind.ts";
import { mendWaitSelector } from "./wait-selector.ts";
import { chooseItems, demandAccess, fetchWitnesses } from "./witnesses.ts";

/** A mending as it is reported. */
export interface FieldRepair {
  key: string;
  state: Mending["state"];
  fault: string;
  evidence: SelectorEvidence | null;
  example: Json;
}

export interface RepairPlan {
  /** The stored pages that could be fetched again. */
  pages: number;
  fields: FieldRepair[];
  rows: RowsRepair[];
  /** The spider's definition with the verified changes. */
  mended: Record<string, unknown>;
}

interface Sources {
  pages: PageSource;
  records: SpiderRecords;
}

const FROM_SCRATCH = '"scrapai new" writes a spider from scratch.';

function fieldRepair({ path, state, fault, evidence, example }: Mending): FieldRepair {
  return { key: pathText(path), state, fault, evidence: evidence ?? null, example: example ?? null };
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
  const kinds = byKind(await readHistory(spider, records));
  const listings = await mendListings(spider, pagesPerKind, { pages, records });
  if (kinds.size + listings.length === 0)
    throw new ScrapaiError("no_items", `${spider.name} has no items, so no right values are known. ${FROM_SCRATCH}`);
  const chosen = [...kinds.values()].flatMap((history) => chooseItems(history, pagesPerKind));
  const witnesses = await fetchWitnesses(chosen, spider, pages);
  const fetchedPages = [...witnesses.map(({ page }) => page), ...listings.flatMap((listing) => listing.pages)];
  if (fetchedPages.length === 0)
    throw new ScrapaiError(
      "no_pages",
      `none of the stored items' pages can be fetched now, so nothing can be verified and nothing was changed. ${FROM_SCRATCH}`,
    );

  const mendings = [...kinds].flatMap(([kind, history]) =>
    mendKind(spider, { kind, history, witnesses: witnesses.filter(({ past }) => history.includes(past)) }),
  );
  mendings.push(...listings.flatMap((listing) => listing.mendings));
  mendings.push(...mendWaitSelector(spider, fetchedPages, mendings));
  const [definition] = spider.recipe;
  const edits = mendings.flatMap((mending) => mending.edits);
  const mended = withChanges(definition, edits);
  // This throws if the changes have made a spider that could not run.
  buildSpider(mended, { file: "the repaired spider", plugins: spider.plugins, root: spider.root });
  return {
    pages: fetchedPages.length,
    fields: mendings.map(fieldRepair),
    rows: listings.map(({ rows }) => rows),
    mended,
  };
}
