// Which of the blocks that an extractor passed over look like the article's own text, and not like comments, teasers or
// a footer. No model is asked, since it is a model's mistakes that this must find.
import { type Block, linkShare } from "../html/block.ts";
import type { Page } from "../html/page.ts";
import { textLength } from "./extractor.ts";
import { headlineOf } from "./metadata/headline.ts";
import { ownBlocks } from "./navigation.ts";
import { layoutOf, proseChars, type Region } from "./trafilatura/regions.ts";

interface PlacedBlock {
  block: Block;
  region: Region;
  isChosen: boolean;
  isNavigation: boolean;
}

/** Tags that stand within a text, and say nothing of where on the page it is. */
const FLOW_TAGS =
  /^(?:p|h[1-6]|pre|code|[uod]l|li|d[td]|blockquote|table|t(?:head|body|foot|r)|em|i|strong|b|span|font)$/;
/** A kind of place that holds less of the article than this may be one that the extractor took by mistake. */
const MIN_PLACE_SHARE = 0.1;
/** A block with more of its text in links is a link. */
const MAX_TEXT_LINK_SHARE = 0.5;
const MIN_NOTE_PROSE_SHARE = 0.6;
const MIN_ADJOINING_CHARS = 500;
const MIN_DISTANT_CHARS = 2000;
/** Teasers have a link for every sentence or two. */
const MIN_CHARS_PER_LINK = 400;
/** Shorter blocks, such as a heading or a table's row, repeat by chance. */
const MIN_REPEAT_CHARS = 60;

const isRunningText = (block: Block) => block.kind === "code" || block.kind === "row" || proseChars(block) > 0;
const isLink = (block: Block) => block.kind !== "row" && linkShare(block) > MAX_TEXT_LINK_SHARE;

/** The element whose text the block is part of. */
function holderOf(region: Region): Region {
  let holder = region;
  while (holder.parent && (holder.end - holder.start === 1 || FLOW_TAGS.test(holder.element.name)))
    holder = holder.parent;
  return holder;
}

/** Numbers the kinds of place: regions with the same path of tags and first classes share a number. */
function placeNumbering(): (region: Region) => number {
  const byPath = new Map<string, number>();
  const known = new Map<Region, number>();
  const placeOf = (region: Region): number => {
    if (!known.has(region)) {
      const { name, attribs } = region.element;
      const path = `${region.parent && placeOf(region.parent)} ${name}.${/^[^\s\d]*/.exec(attribs.class ?? "")}`;
      if (!byPath.has(path)) byPath.set(path, byPath.size);
      known.set(region, byPath.get(path) as number);
    }
    return known.get(region) as number;
  };
  return placeOf;
}

/** Tells whether a region is, or is like, one that holds the chosen text. */
function textHolders(chosen: readonly PlacedBlock[]): (region: Region | undefined) => boolean {
  const placeOf = placeNumbering();
  const charsAt = new Map<number, number>();
  for (const { block, region } of chosen) {
    if (!isRunningText(block)) continue;
    const place = placeOf(holderOf(region));
    charsAt.set(place, (charsAt.get(place) ?? 0) + block.text.length);
  }
  const least = Math.max(1, textLength(chosen.map(({ block }) => block)) * MIN_PLACE_SHARE);
  return (region) => region !== undefined && (charsAt.get(placeOf(region)) ?? 0) >= least;
}

/** A box of prose in the very element that holds the text is a note, even if it is called a sidebar. */
function isNote(region: Region, holdsText: ReturnType<typeof textHolders>): boolean {
  let box = region;
  while (box.parent?.pruned) box = box.parent;
  return region.pruned === "aside" && box.prose > box.chars * MIN_NOTE_PROSE_SHARE && holdsText(box.parent);
}

/** Blocks in the same kind of place as the chosen text, and code and tables in its midst. */
function placedLikeText(entries: readonly PlacedBlock[]): Block[] {
  const holdsText = textHolders(entries.filter(({ isChosen }) => isChosen));
  const isChosenText = ({ block, isChosen }: PlacedBlock) => isChosen && isRunningText(block);
  const first = entries.findIndex(isChosenText);
  const last = entries.findLastIndex(isChosenText);
  const isBody = ({ block, region, isChosen, isNavigation }: PlacedBlock, at: number) => {
    if (isChosen || isNavigation || isLink(block) || region.pruned === "comments" || region.isHeaded) return false;
    const isInMidst = at > first && at < last;
    if (isInMidst && block.kind === "code") return true;
    if (region.pruned) return isInMidst && isRunningText(block) && isNote(region, holdsText);
    if (isInMidst && block.kind === "row") return true;
    return (isInMidst || isRunningText(block)) && holdsText(holderOf(region));
  };
  return entries.filter(isBody).map(({ block }) => block);
}

/** Long stretches of text with few links. One that is apart from the chosen text must be longer than that. */
function unbrokenText(entries: readonly PlacedBlock[]): Block[] {
  const chosenChars = textLength(entries.flatMap(({ block, isChosen }) => (isChosen ? block : [])));
  let stretch = { blocks: [] as Block[], links: 0, adjoins: false };
  const stretches = [stretch];
  for (const { block, region, isChosen, isNavigation } of entries) {
    if (isChosen || isNavigation || region.pruned === "aside" || region.pruned === "comments") {
      stretch.adjoins ||= isChosen;
      stretch = { blocks: [], links: 0, adjoins: isChosen };
      stretches.push(stretch);
    } else if (region.pruned === undefined && isLink(block)) stretch.links++;
    else if (region.pruned === undefined) stretch.blocks.push(block);
  }
  return stretches.flatMap(({ blocks, links, adjoins }) => {
    const chars = textLength(blocks.filter(isRunningText));
    const isLong = chars >= (adjoins ? MIN_ADJOINING_CHARS : Math.max(MIN_DISTANT_CHARS, chosenChars));
    return isLong && chars >= links * MIN_CHARS_PER_LINK ? blocks : [];
  });
}

/** `chosen` are blocks of the page. */
export function likelyBody(page: Page, chosen: ReadonlySet<Block>): Set<Block> {
  const { ofBlock } = layoutOf(page);
  const { heading } = headlineOf(page);
  const own = new Set(ownBlocks(page));
  // Pages often hold their text twice, for wide and for narrow screens.
  const chosenTexts = new Set(Array.from(chosen, ({ text }) => text));
  const isRepeat = ({ text }: Block) => text.length >= MIN_REPEAT_CHARS && chosenTexts.has(text);
  const entries = page.blocks.flatMap((block, at): PlacedBlock | [] => {
    const isChosen = chosen.has(block);
    if (block.text === "" || block === heading || (!isChosen && isRepeat(block))) return [];
    return { block, region: ofBlock[at] as Region, isChosen, isNavigation: !own.has(block) };
  });
  return new Set([...placedLikeText(entries), ...unbrokenText(entries)]);
}
