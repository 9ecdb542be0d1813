// Whether a thread goes on after this page.
import type { Page } from "../../../html/page.ts";
import { hasRelation } from "../../metadata/markup/meta-tags.ts";
import { boxesAround, type Outline, type Piece } from "./outline.ts";
import { addressesOf } from "./signs.ts";

const PAGE_NUMBER = /^(?:\.{3}|…)? ?(\d{1,5})$/;
const PAGER = /\bpag(?:e|es|er|ing|inat\w+|e ?nav|e ?links?)\b|\bpgs?\b/;
const CURRENT = /\b(?:current|active|selected)\b/;
const PAGER_STEPS = 4;
/** A thread's number, or else the words of its title. */
const THREAD_KEY = /\d{3,}|[\p{L}\d%]+(?:-[\p{L}\d%]+){2,}|(?<=[=/])\d+/gu;

const pathOf = (address: string) => address.replace(/^\w+:\/\/[^/]*|#.*/g, "");

/** A page also links the next thread, and the pages of similar ones. */
function sameThreadTest(page: Page): (href: string | undefined) => boolean {
  const own = addressesOf(page).map(pathOf);
  const keys = own.map((path) => (path.match(THREAD_KEY) ?? []).sort((a, b) => b.length - a.length)[0] ?? path);
  return (href) => {
    const path = pathOf(page.resolve(href) ?? "");
    return path !== "" && !own.includes(path) && (keys.length === 0 || keys.some((key) => path.includes(key)));
  };
}

const isNamedAround = ({ box }: Piece, name: RegExp, steps: number) =>
  boxesAround(box, steps).some(({ named }) => name.test(named.words));

const MORE_POSTS =
  /^(?:(?:load|show|view|see) (?:\d+ )?more (?:comments?|repl(?:y|ies)|answers?|posts?)|\d+ more repl(?:y|ies)|continue this thread)\b/i;
/** The parser flattens what is nested a little deeper than this, and no post can be told there. */
const MAX_READABLE_DEPTH = 500;

/** Whether replies are left for a click to load, or are nested too deeply to be read. */
export function hasUnreadReplies({ pieces }: Outline): boolean {
  return pieces.some(({ box, text }) => box.depth > MAX_READABLE_DEPTH || (!box.inMargin && MORE_POSTS.test(text)));
}

/** Undefined if the page shows no pagination. */
export function hasLaterPage(page: Page, { pieces }: Outline): boolean | undefined {
  const isOfThread = sameThreadTest(page);
  const links = [...page.named("link"), ...page.named("a")];
  if (links.some((link) => hasRelation(link, "next") && isOfThread(link.attribs.href))) return true;
  const numberOf = ({ text }: Piece) => Number(PAGE_NUMBER.exec(text)?.[1] ?? 0);
  const numbers = pieces.filter((piece) => numberOf(piece) > 0 && isNamedAround(piece, PAGER, PAGER_STEPS));
  const isCurrent = (piece: Piece) => !piece.box.link || isNamedAround(piece, CURRENT, 2);
  const others = numbers.filter((piece) => !isCurrent(piece) && isOfThread(piece.box.link?.element.attribs.href));
  if (others.length === 0) return undefined;
  // The current page's number is the one beside the links that is not among them.
  const linked = new Set(others.map(numberOf));
  let current = 1;
  while (linked.has(current)) current++;
  const last = others.reduce((most, piece) => Math.max(most, numberOf(piece)), 0);
  const isLast = current > last || numbers.some((piece) => isCurrent(piece) && numberOf(piece) === last + 1);
  return !isLast;
}
