// Which of the blocks that an extractor passed over look like the article's own text, and not like comments, teasers or
// a footer. No model is asked, since it is a model's mistakes that this must find.
import { groupBy } from "../core/lists.ts";
import { type Block, linkShare } from "../html/block.ts";
import type { Page } from "../html/page.ts";
import { textLength } from "./extractor.ts";
import { headlineOf } from "./metadata/headline.ts";
import { navigationOf } from "./navigation.ts";
import { layoutOf, proseChars, type Region } from "./trafilatura/regions.ts";

interface PlacedBlock {
  block: Block;
  region: Region;
  isChosen: boolean;
  isNavigation: boolean;
  isRunningText: boolean;
}

/** Tags that stand within a text, and say nothing of where on the page it is. */
const FLOW_TAGS = new Set(
  "p h1 h2 h3 h4 h5 h6 pre code ul ol dl li dt dd blockquote table thead tbody tfoot tr em i strong b span font".split(
    " ",
  ),
);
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

const readsAsText = (block: Block) => block.kind === "code" || block.kind === "row" || proseChars(block) > 0;
const isLink = (block: Block) => block.kind !== "row" && linkShare(block) > MAX_TEXT_LINK_SHARE;

/** The element whose text the block is part of. */
function holderOf(region: Region): Region {
  let holder = region;
  while (holder.parent && (holder.end - holder.start === 1 || FLOW_TAGS.has(holder.element.name)))
    holder = holder.parent;
  return holder;
}

/** Numbers the kinds of place: regions with the same path of tags and first classes share a number. */
function placeNumbering(): (region: Region) => number {
  const byPath = new Map<string, number>();
  const known = new Map<Region, number>();
  const placeOf = (region: Region): number => {
    let place = known.get(region);
    if (place === undefined) {
      const { name, attribs } = region.element;
      const path = `${region.parent && placeOf(region.parent)} ${name}.${/^[^\s\d]*/.exec(attribs.class ?? "")?.[0]}`;
      place = byPath.get(path) ?? byPath.size;
      byPath.set(path, place);
      known.set(region, place);
    }
    return place;
  };
  return placeOf;
}

/** Tells whether a region is, or is like, one that holds the chosen text. */
function textHolders(chosen: readonly PlacedBlock[]): (region: Region | undefined) => boolean {
  const placeOf = placeNumbering();
  const charsAt = new Map<number, number>();
  for (const { block, region, isRunningText } of chosen) {
    if (!isRunningText) continue;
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
  const isChosenText = ({ isChosen, isRunningText }: PlacedBlock) => isChosen && isRunningText;
  const first = entries.findIndex(isChosenText);
  const last = entries.findLastIndex(isChosenText);
  const isBody = ({ block, region, isChosen, isNavigation, isRunningText }: PlacedBlock, at: number) => {
    if (isChosen || isNavigation || isLink(block) || region.pruned === "comments" || region.isHeaded) return false;
    const isInMidst = at > first && at < last;
    if (isInMidst && block.kind === "code") return true;
    if (region.pruned) return isInMidst && isRunningText && isNote(region, holdsText);
    if (isInMidst && block.kind === "row") return true;
    return (isInMidst || isRunningText) && holdsText(holderOf(region));
  };
  return entries.filter(isBody).map(({ block }) => block);
}

/** Long stretches of text with few links. One that is apart from the chosen text must be longer than that. */
function unbrokenText(entries: readonly PlacedBlock[]): Block[] {
  const chosenChars = entries.reduce((sum, { block, isChosen }) => sum + (isChosen ? block.text.length : 0), 0);
  const found: Block[] = [];
  let stretch: Block[] = [];
  let chars = 0;
  let links = 0;
  let followsChosen = false;
  const endStretch = (endsAtChosen: boolean) => {
    const isLong =
      chars >= (followsChosen || endsAtChosen ? MIN_ADJOINING_CHARS : Math.max(MIN_DISTANT_CHARS, chosenChars));
    if (isLong && chars >= links * MIN_CHARS_PER_LINK) for (const block of stretch) found.push(block);
    stretch = [];
    chars = 0;
    links = 0;
    followsChosen = endsAtChosen;
  };
  for (const { block, region, isChosen, isNavigation, isRunningText } of entries) {
    if (isChosen || isNavigation || region.pruned === "aside" || region.pruned === "comments") endStretch(isChosen);
    else if (region.pruned === undefined && isLink(block)) links++;
    else if (region.pruned === undefined) {
      stretch.push(block);
      if (isRunningText) chars += block.text.length;
    }
  }
  endStretch(false);
  return found;
}

/** `chosen` are blocks of the page. */
export function likelyBody(page: Page, chosen: ReadonlySet<Block>): Set<Block> {
  const { ofBlock } = layoutOf(page);
  const { heading } = headlineOf(page);
  const navigation = navigationOf(page);
  // Pages often hold their text twice, for wide and for narrow screens. Only texts of one length are compared.
  const chosenByLength = groupBy(chosen, ({ text }) => text.length);
  const textsByLength = new Map<number, Set<string>>();
  const isRepeat = ({ text }: Block) => {
    const alike = text.length >= MIN_REPEAT_CHARS && chosenByLength.get(text.length);
    if (!alike) return false;
    const texts = textsByLength.get(text.length) ?? new Set(alike.map((block) => block.text));
    textsByLength.set(text.length, texts);
    return texts.has(text);
  };
  const entries: PlacedBlock[] = [];
  page.blocks.forEach((block, at) => {
    const isChosen = chosen.has(block);
    if (block.text === "" || block === heading || (!isChosen && isRepeat(block))) return;
    const isNavigation = navigation[at] === true;
    entries.push({ block, region: ofBlock[at] as Region, isChosen, isNavigation, isRunningText: readsAsText(block) });
  });
  return new Set(placedLikeText(entries).concat(unbrokenText(entries)));
}
