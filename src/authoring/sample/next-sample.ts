// Chooses the next URL to sample: one from the group that there is most to learn about.
import { hashText } from "../../core/random.ts";
import { isContent, type JudgedGroup, type PageKind } from "../judge/kinds.ts";
import { afterHost } from "../urls/url-parts.ts";

/** Selectors are learned from half of these, and checked on the others. */
const NEEDED_CONTENT_PAGES = 14;
const ENOUGH_CONTENT_PAGES = 30;
/** How many pages to sample of a group whose kind is plain, and of one that leaves room for doubt. */
const FEW_SAMPLES = 3;
const MORE_SAMPLES = 6;
/** The sample has nothing more to learn of these. */
const SETTLED_KINDS: (PageKind | undefined)[] = ["file", "copy", "filter", "gone", "standing"];

/** How much a page is worth, by what is known of its group. */
const WEIGHT = { content: 1.5, unhinted: 1, hinted: 0.6 };
/** A group's worth falls by this power of the number of pages that have been sampled of it. */
const DIMINISHING_RETURN = 1.3;

const unsampled = ({ urls, sampledKinds }: JudgedGroup) => urls.filter((url) => !sampledKinds.has(url));

const isMixed = ({ sampledKinds }: JudgedGroup) => new Set(sampledKinds.values()).size > 1;

function samplesWanted(group: JudgedGroup, contentPages: number): number {
  const { hint, urls } = group;
  if (hint === "calendar") return 1;
  if (isContent(group)) return contentPages < ENOUGH_CONTENT_PAGES || isMixed(group) ? urls.length : FEW_SAMPLES;
  // The first few pages of a manual may all be tables of contents.
  if (hint === undefined && contentPages === 0) return urls.length;
  return hint === undefined || isMixed(group) ? MORE_SAMPLES : FEW_SAMPLES;
}

function wantsSample(group: JudgedGroup, contentPages: number): boolean {
  // Only its URL settles a login. One login page, such as `/members`, may share its shape with listings.
  const isSettled = SETTLED_KINDS.includes(group.kind) || group.hint === "account";
  if (isSettled || unsampled(group).length === 0) return false;
  return group.sampledKinds.size < samplesWanted(group, contentPages);
}

function weightOf(group: JudgedGroup): number {
  if (isContent(group) || isMixed(group)) return WEIGHT.content;
  return group.hint ? WEIGHT.hinted : WEIGHT.unhinted;
}

/** A large group is worth more, but only by its logarithm, so that the small ones get their turn. */
function worthOf(group: JudgedGroup): number {
  const size = Math.log2(2 + group.urls.length);
  return (size * weightOf(group)) / (1 + group.sampledKinds.size) ** DIMINISHING_RETURN;
}

/**
 * A place in a shuffled order. It is a hash of the path, so the choice is spread over the site and the same each time.
 */
const lotOf = (url: string) => hashText(afterHost(url).split("").reverse().join(""));

/** Undefined once no group wants another sample. `contentPages` is how many have been sampled so far. */
export function nextToSample(groups: readonly JudgedGroup[], contentPages: number, requestsLeft: number) {
  const wanting = groups.filter((group) => wantsSample(group, contentPages));
  const content = wanting.filter(isContent);
  // The last requests are kept for the content pages that selectors need.
  const isContentUrgent = content.length > 0 && requestsLeft <= NEEDED_CONTENT_PAGES - contentPages;
  const [best] = (isContentUrgent ? content : wanting).sort((a, b) => worthOf(b) - worthOf(a));
  return best && unsampled(best).sort((a, b) => lotOf(a) - lotOf(b))[0];
}
