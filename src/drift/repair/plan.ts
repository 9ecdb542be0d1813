// Plans a spider's repair: it looks for the stored values in their pages as those are today.
import type { Json } from "../../core/article.ts";
import { pathText, withChanges } from "../../core/difference.ts";
import { ScrapaiError } from "../../core/errors.ts";
import type { SelectorEvidence } from "../../selectors/choose.ts";
import { buildSpider, type Spider } from "../../spider/spider.ts";
import { byKind, readHistory } from "../health/history.ts";
import type { PageSource } from "../health/page-source.ts";
import type { SpiderRecords } from "../health/records.ts";
import type { Mending } from "./mending.ts";
import { mendKind } from "./one-kind.ts";
import { mendWaitSelector } from "./wait-selector.ts";
import { chooseItems, fetchWitnesses } from "./witnesses.ts";

/** A mending as it is reported. */
export interface FieldRepair {
  key: string;
  state: Mending["state"];
  fault: string;
  evidence: SelectorEvidence | null;
  example: Json;
}

export interface RepairPlan {
  /** The stored items whose pages could be fetched again. */
  pages: number;
  fields: FieldRepair[];
  /** The spider's definition with the verified changes. */
  mended: Record<string, unknown>;
}

const FROM_SCRATCH = '"scrapai new" writes a spider from scratch.';

function fieldRepair({ path, state, fault, evidence, example }: Mending): FieldRepair {
  return { key: pathText(path), state, fault, evidence: evidence ?? null, example: example ?? null };
}

/** @throws ScrapaiError if there is no stored item whose page can be fetched */
export async function planRepair(
  { spider, pagesPerKind }: { spider: Spider; pagesPerKind: number },
  { pages, records }: { pages: PageSource; records: SpiderRecords },
): Promise<RepairPlan> {
  const kinds = byKind(await readHistory(spider, records));
  if (kinds.size === 0)
    throw new ScrapaiError("no_items", `${spider.name} has no items, so no right values are known. ${FROM_SCRATCH}`);
  const chosen = [...kinds.values()].flatMap((history) => chooseItems(history, pagesPerKind));
  const witnesses = await fetchWitnesses(chosen, spider, pages);
  if (witnesses.length === 0)
    throw new ScrapaiError(
      "no_pages",
      `none of the stored items' pages can be fetched now, so nothing can be verified and nothing was changed. ${FROM_SCRATCH}`,
    );

  const mendings = [...kinds].flatMap(([kind, history]) =>
    mendKind(spider, { kind, history, witnesses: witnesses.filter(({ past }) => history.includes(past)) }),
  );
  const fetchedPages = witnesses.map(({ page }) => page);
  mendings.push(...mendWaitSelector(spider, fetchedPages, mendings));
  const [definition] = spider.recipe;
  const edits = mendings.flatMap((mending) => mending.edits);
  const mended = withChanges(definition, edits);
  // This throws if the changes have made a spider that could not run.
  buildSpider(mended, { file: "the repaired spider", plugins: spider.plugins, root: spider.root });
  return { pages: witnesses.length, fields: mendings.map(fieldRepair), mended };
}
