// The model judges blocks one by one. These rules keep whole what a reader sees as one text: a block that stands among
// kept blocks of one container is kept too, unless its markup, its links or the model speak against it.
import { type Block, linkShare } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { closest } from "../../html/tree.ts";
import { layoutOf, proseChars, type Region } from "../trafilatura/regions.ts";
import { summed } from "./columns.ts";
import { type PageView, sumBetween } from "./view.ts";

/** What the model made of a page. `blocks` are the view's rows. */
export interface BlockScores {
  blocks: readonly Block[];
  view: PageView;
  probabilities: Float32Array;
  threshold: number;
}

/** How a block that the model refused stands to the narrowest element around it that has kept text. */
interface Placement {
  block: Block;
  holder: Region;
  /** The holder's child that has the block. */
  branch: Region;
  /** The share of the holder's text outside the branch that is kept. */
  keptShare: number;
  hasKeptBefore: boolean;
  hasKeptAfter: boolean;
  /** Each element from the block up to the holder is plain markup, or is marked up like a wrapper of the kept text. */
  isPlain: boolean;
  /** Something from the block up to the holder is marked as page furniture. */
  isFurniture: boolean;
}

/** Tags that an author writes within a text. A site's own boxes come in `div`s, with classes. */
const FLOW_TAG = /^(?:p|h[1-6]|code|ul|ol|li|dl|dt|dd|blockquote|thead|tbody|tfoot|tr|td|em|i|strong|b)$/;
const LIST_TAG = /^(?:ul|ol|dl)$/;
const MIN_KEPT_SHARE = 0.6;
const MAX_LINK_SHARE = 0.5;
/** A paragraph's wrappers are its own element and the two around that. */
const WRAPPER_LEVELS = 3;
const EMBED_CLASS = /tweet|embed|instagram|bluesky/;

/**
 * The share of the threshold that a block needs, by how much its place speaks for it. None is zero, so that a model
 * that a user has taught to drop a box is obeyed.
 */
const NEEDED = { least: 0.04, structure: 0.15, plainAtEdge: 0.4, heading: 0.4, boxedProse: 0.75, whole: 1 };

const isFlow = ({ element: { name, attribs } }: Region) =>
  name === "table" || name === "pre" || (FLOW_TAG.test(name) && attribs.class === undefined);
const isDefinition = ({ nesting }: Block) => nesting?.kind === "term" || nesting?.kind === "description";

/** A post that an article quotes comes in a wrapper that is named for its network. */
const isEmbeddedPost = ({ element }: Block) =>
  EMBED_CLASS.test(closest(element, ({ name }) => name === "blockquote")?.attribs.class ?? "");

const standsBetweenKept = ({ hasKeptBefore, hasKeptAfter }: Placement) => hasKeptBefore && hasKeptAfter;

/** A note, a box or an embedded post that the author has set apart within the text, or more of one that is kept. */
function isInsetOfText(placement: Placement): boolean {
  const { block, holder, branch } = placement;
  const isInKeptInset = holder.inset !== undefined;
  if (isInKeptInset || branch.inset === "note") return true;
  return standsBetweenKept(placement) && (branch.inset === "box" || isEmbeddedPost(block));
}

function isQuoteBeforeReply({ block, hasKeptAfter }: Placement): boolean {
  return block.nesting?.kind === "quote" && hasKeptAfter && linkShare(block) <= MAX_LINK_SHARE;
}

function neededByCode({ hasKeptBefore, isPlain }: Placement): number {
  return hasKeptBefore || isPlain ? NEEDED.least : NEEDED.structure;
}

function neededByRowOrDefinition(placement: Placement): number {
  if (placement.isPlain && placement.hasKeptBefore) return NEEDED.least;
  return standsBetweenKept(placement) ? NEEDED.structure : NEEDED.plainAtEdge;
}

function neededByParagraph(placement: Placement): number {
  const { block, isPlain } = placement;
  const isBetween = standsBetweenKept(placement);
  if (linkShare(block) > MAX_LINK_SHARE) return NEEDED.whole;
  if (isPlain) return isBetween ? NEEDED.structure : NEEDED.plainAtEdge;
  return isBetween && proseChars(block) > 0 ? NEEDED.boxedProse : NEEDED.whole;
}

function neededShare(placement: Placement): number {
  const { block, holder, branch, keptShare, isFurniture } = placement;
  if (isInsetOfText(placement)) return NEEDED.least;
  if (isFurniture || keptShare < MIN_KEPT_SHARE) return NEEDED.whole;
  if (block.kind === "code") return neededByCode(placement);
  const isInKeptList = LIST_TAG.test(holder.element.name);
  if (isInKeptList || isQuoteBeforeReply(placement)) return NEEDED.structure;
  const isInBoxOfLinks = branch.linkChars > branch.chars * MAX_LINK_SHARE;
  if (isInBoxOfLinks) return NEEDED.whole;
  if (block.kind === "row" || isDefinition(block)) return neededByRowOrDefinition(placement);
  return neededByParagraph(placement);
}

/** What reached the threshold. */
interface KeptText {
  /** Running sums over the rows. */
  chars: Float64Array;
  /** The same, of the rows that have any chance. Comments and teasers that were set aside have none. */
  candidateChars: Float64Array;
  /** The markup of the elements that its paragraphs stand in. */
  wrappers: Set<string>;
}

const markupOf = ({ element }: Region) => `${element.name} ${element.attribs.class}`;

function keptTextOf(regions: readonly Region[], { blocks, view, probabilities, threshold }: BlockScores): KeptText {
  const chars = new Float64Array(blocks.length);
  const candidateChars = new Float64Array(blocks.length);
  const wrappers = new Set<Region>();
  for (let row = 0; row < blocks.length; row++) {
    const block = blocks[row] as Block;
    const share = (probabilities[row] as number) / threshold;
    if (share > 0) candidateChars[row] = block.text.length;
    if (share >= 1) chars[row] = block.text.length;
    let wrapper = share >= 1 && proseChars(block) > 0 ? regions[view.regionOf[row] as number] : undefined;
    for (let level = 0; wrapper && level < WRAPPER_LEVELS; level++, wrapper = wrapper.parent) wrappers.add(wrapper);
  }
  return {
    chars: summed(chars),
    candidateChars: summed(candidateChars),
    wrappers: new Set(Array.from(wrappers, markupOf)),
  };
}

function placementOf(
  row: number,
  own: Region,
  { blocks, view }: BlockScores,
  { chars: keptChars, candidateChars, wrappers }: KeptText,
): Placement | undefined {
  const startOf = ({ index }: Region) => view.regions.starts[index] as number;
  const endOf = ({ index }: Region) => view.regions.ends[index] as number;
  const keptIn = (region: Region) => sumBetween(keptChars, startOf(region), endOf(region));
  const block = blocks[row] as Block;
  let holder: Region | undefined = own;
  let branch = own;
  let isPlain = true;
  let isFurniture = false;
  for (; holder && keptIn(holder) === 0; holder = holder.parent) {
    branch = holder;
    isPlain &&= isFlow(holder) || wrappers.has(markupOf(holder));
    isFurniture ||= holder.pruned !== undefined && holder.pruned !== holder.parent?.pruned;
  }
  if (!holder) return undefined;
  const candidatesIn = (region: Region) => sumBetween(candidateChars, startOf(region), endOf(region));
  const branchChars = branch === holder ? block.text.length : candidatesIn(branch);
  return {
    block,
    holder,
    branch,
    keptShare: keptIn(holder) / (candidatesIn(holder) - branchChars),
    hasKeptBefore: sumBetween(keptChars, startOf(holder), row) > 0,
    hasKeptAfter: sumBetween(keptChars, row + 1, endOf(holder)) > 0,
    isPlain,
    isFurniture,
  };
}

/** Gives all rows of a table their mean probability, so that it is kept or dropped whole. */
export function settleTables(blocks: readonly Block[], probabilities: Float32Array): void {
  for (let start = 0, end = 0; start < blocks.length; start = Math.max(end, start + 1)) {
    const first = blocks[start];
    if (first?.kind !== "row") continue;
    const isSameTable = (block: Block | undefined) => block?.kind === "row" && block.table === first.table;
    let chars = 0;
    let mass = 0;
    for (end = start; isSameTable(blocks[end]); end++) {
      chars += (blocks[end] as Block).text.length;
      mass += (blocks[end] as Block).text.length * (probabilities[end] as number);
    }
    probabilities.fill(mass / chars, start, end);
  }
}

/** The blocks that reach the threshold, and those that belong with them. */
export function coherentText(page: Page, scores: BlockScores): Block[] {
  const { blocks, view, probabilities, threshold } = scores;
  const { regions } = layoutOf(page);
  const shareOf = (row: number) => (probabilities[row] as number) / threshold;
  const regionAt = (row: number) => regions[view.regionOf[row] as number] as Region;
  const sure = keptTextOf(regions, scores);
  const belongs = (row: number) => {
    if (shareOf(row) < NEEDED.least) return false;
    const placement = placementOf(row, regionAt(row), scores, sure);
    return placement !== undefined && shareOf(row) >= neededShare(placement);
  };
  const kept: Block[] = [];
  // From the end, since a subheading has few words to go by, and follows the text under it.
  for (let row = blocks.length - 1; row >= 0; row--) {
    const block = blocks[row] as Block;
    const headsKeptText = block.kind === "heading" && kept.length > 0 && kept.at(-1) === blocks[row + 1];
    if (shareOf(row) >= (headsKeptText ? NEEDED.heading : NEEDED.whole) || belongs(row)) kept.push(block);
  }
  return kept.reverse();
}
