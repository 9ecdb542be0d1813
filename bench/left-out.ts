// How often the warning that a page "lost much" is right, on the labelled pages of the folders in BENCH_LABELLED.
import { built, type Verdict } from "./harness.ts";

const { readCorpus, readHtml } = await built("eval/corpus.js");
const { wordOverlap } = await built("eval/text-scores.js");
const { layoutOf } = await built("extract/trafilatura/regions.js");
const { Page } = await built("html/page.js");
const { selectorFor } = await built("html/selector-for.js");
const { extract, lostMuch } = await built("index.js");

/** An extraction with this share of the label's words is whole, and one with less than the second is a loss. */
const WHOLE_RECALL = 0.95;
const LOSS_RECALL = 0.75;
/** A loss is made by selecting the largest element with less than this share of the extracted text. */
const CUT_SHARE = 0.6;

interface LabelledPage {
  url: string | null;
  pageType: string | null;
  label: { main_content?: string | null };
}

interface Trial {
  pageType: string;
  isLoss: boolean;
  isWarned: boolean;
}

function selectorOfPart(html: string, url: string | undefined, content: string): string | undefined {
  const page = new Page(html, url);
  const { regions, ofBlock } = layoutOf(page);
  const keptChars = new Map<object, number>();
  for (const [place, { text }] of page.blocks.entries()) {
    if (!content.includes(text)) continue;
    for (let region = ofBlock[place]; region; region = region.parent)
      keptChars.set(region, (keptChars.get(region) ?? 0) + text.length);
  }
  const charsOf = (region: object) => keptChars.get(region) ?? 0;
  const [largest] = regions
    .filter((region: object) => charsOf(region) < content.length * CUT_SHARE)
    .sort((one: object, other: object) => charsOf(other) - charsOf(one));
  return largest && selectorFor(page, largest.element);
}

/** The page as `learned` reads it, if that is whole, and as a selector for a part reads it, if that is a loss. */
async function trialsOn(labelled: LabelledPage): Promise<Trial[]> {
  const [html, url, pageType] = [readHtml(labelled), labelled.url ?? undefined, labelled.pageType ?? "article"];
  const recallOf = ({ content }: { content: string }) => wordOverlap(content, labelled.label.main_content).recall;
  const { article: whole } = await extract(html, { url, order: ["learned"] });
  if (!whole) return [];
  const content = selectorOfPart(html, url, whole.content);
  const bySelector = { url, order: ["custom"], settings: { CUSTOM_SELECTORS: { content } } };
  const part = content && (await extract(html, bySelector)).article;
  const trials: Trial[] = [];
  if (recallOf(whole) >= WHOLE_RECALL)
    trials.push({ pageType, isLoss: false, isWarned: lostMuch(whole.metadata.left_out) });
  if (part && recallOf(part) < LOSS_RECALL)
    trials.push({ pageType, isLoss: true, isWarned: lostMuch(part.metadata.left_out) });
  return trials;
}

const warnedOf = (trials: Trial[]) => `${trials.filter(({ isWarned }) => isWarned).length} of ${trials.length}`;

export async function leftOut(): Promise<Verdict[]> {
  const folders = process.env.BENCH_LABELLED?.split(",");
  if (!folders) throw new Error("set BENCH_LABELLED to folders of labelled pages, with commas between them.");
  const pages: LabelledPage[] = folders.flatMap((folder) => readCorpus(folder).pages);
  const trials: Trial[] = [];
  for (const page of pages.filter(({ label }) => label.main_content)) trials.push(...(await trialsOn(page)));
  for (const type of new Set(trials.map(({ pageType }) => pageType))) {
    const ofType = trials.filter(({ pageType }) => pageType === type);
    const [wholes, losses] = [ofType.filter(({ isLoss }) => !isLoss), ofType.filter(({ isLoss }) => isLoss)];
    console.log(`${type}: ${warnedOf(wholes)} false alarms, ${warnedOf(losses)} losses caught`);
  }
  return [];
}
