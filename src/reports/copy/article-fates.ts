// Which of a page's blocks an article item was made of, whichever extractor gave it.
import type { Text } from "domhandler";
import { sourceOf } from "../../core/extractor-names.ts";
import type { ItemValues } from "../../core/item.ts";
import { selectionOf } from "../../extract/article.ts";
import { extractorNamed } from "../../extract/extractors.ts";
import { type Fate, fatesOf, type Selection, selectionOfText } from "../../extract/left-out.ts";
import { headlineOf } from "../../extract/metadata/headline.ts";
import { essence } from "../../extract/words.ts";
import { writeText } from "../../extract/write/text.ts";
import type { Block } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { collapse, isText, parentElement } from "../../html/tree.ts";
import type { Settings } from "../../spider/settings.ts";
import { nodesOfBlocks } from "./nodes.ts";

/** What the item's extractor chooses, if that is the item's text. A field, a record or a plugin may have replaced it. */
export function selectionBehind(page: Page, item: ItemValues, settings: Settings): Selection | undefined {
  const name = settings.EXTRACTOR_ORDER.find((one) => one !== "readerlm" && sourceOf(one) === item.source);
  const draft = name === undefined ? undefined : extractorNamed(name, settings)(page, settings);
  if (!draft || "code" in draft) return undefined;
  const selection = selectionOf(page, draft, item.title ?? "", settings);
  const content = collapse(item.content ?? "");
  const hasLaterPages = Array.isArray(item.metadata.pages);
  const isItsText = (text: string) => (hasLaterPages ? content.startsWith(text) : content === text);
  return [writeText(selection.kept), draft.content ?? []].flat().map(collapse).some(isItsText) ? selection : undefined;
}

/** `fatesOf` takes the page's headline for kept, but the item may have another title or none. */
function holdsHeadline({ title, content }: ItemValues, { text }: Block): boolean {
  return essence(title ?? "").includes(essence(text)) || (content ?? "").includes(text);
}

/** One for each of `page.blocks`. Without a selection the blocks are found by the item's words, which is not exact. */
export function articleFates(page: Page, item: ItemValues, selection: Selection | undefined) {
  const fates: Fate[] = fatesOf(page, selection ?? selectionOfText(item.content ?? ""));
  const { heading } = headlineOf(page);
  if (heading && !holdsHeadline(item, heading)) fates[page.blocks.indexOf(heading)] = "dropped";
  const titled = page.blocks.flatMap(({ text }, at) => (text === item.title ? at : []));
  const showsTitle = heading !== undefined && holdsHeadline(item, heading);
  const unmarkedTitle = showsTitle || titled.some((at) => fates[at] === "kept") ? undefined : titled[0];
  if (unmarkedTitle !== undefined) fates[unmarkedTitle] = "kept";
  // An extractor that cuts the text otherwise than the page does is matched by words too.
  const marked = new Set(page.blocks.flatMap(({ text }, at) => (fates[at] === "kept" ? text : [])));
  return { fates, isExact: selection?.kept.every(({ text }) => text === "" || marked.has(text)) ?? !item.content };
}

const DAY_CHARS = "2025-01-31".length;

/** Where the page first shows the item's author and its day. They are stored, although their block is not in the text. */
export function bylineNodes(page: Page, { author, published_date }: ItemValues): Text[] {
  const texts = nodesOfBlocks(page).flat().filter(isText);
  const day = published_date?.slice(0, DAY_CHARS);
  const isAuthor = ({ data }: Text) => collapse(data) === author;
  const isDay = (text: Text) => day !== undefined && parentElement(text)?.attribs.datetime?.startsWith(day);
  return [texts.find(isAuthor), texts.find(isDay)].filter((text) => text !== undefined);
}
