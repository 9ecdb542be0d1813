// A page's text, as the wall detector weighs it.
import type { Element } from "domhandler";
import { type Block, linkShare } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { closest, textPieces } from "../../html/tree.ts";
import { documentTitle, headlineOf } from "../metadata/headline.ts";
import { linkedTexts } from "../metadata/markup/json-ld.ts";
import { declaredLanguage, metaValues } from "../metadata/markup/meta-tags.ts";
import { layoutOf, proseChars, weightedLength } from "../trafilatura/regions.ts";
import { ADDRESSES_VISITOR, PRONOUNS } from "./phrases.ts";

/** No wall has this much running text, its menus and sidebars included, so most pages are passed at once. */
const MAX_WALL_PROSE = 5000;
/** A page with this many lines outside its menus is a shop or an index, whatever banner it has. */
const MAX_WALL_LINES = 70;

const QUOTED = /["“”„«「][^"“”„«»「」]{12,}["”“»」]/g;

export interface WallLine {
  block: Block;
  /** In lower case, and without what it quotes: an article about walls repeats their words. */
  text: string;
  /** Its length outside links. */
  chars: number;
  /** In a banner, a form, a sidebar or the like. */
  isAside: boolean;
  addressesVisitor: boolean;
}

export interface WallReading {
  /** Without the menus and the footer. */
  lines: WallLine[];
  headline: string;
  title: string;
  prose: number;
  /** The page's ids, classes and frame addresses, which are in English whatever its language. */
  markup: string;
  /** It has the date or the author of an article. */
  isSigned: boolean;
  hasArticle: boolean;
  /** The labels of its buttons. */
  buttons: string[];
}

export const fold = (text: string) =>
  text
    .toLowerCase()
    .replace(/[’`]/g, "'")
    .replace(/\s\s+|[^\S ]/g, " ");
export const charsOf = (lines: WallLine[]) => lines.reduce((total, { chars }) => total + chars, 0);

/** Each different name once, since only whether the page has it counts. */
function markupOf(page: Page): string {
  const names = new Set<string | undefined>();
  for (const { attribs } of page.elements) names.add(attribs.id).add(attribs.class);
  for (const { attribs } of page.named("input")) names.add(`input=${attribs.type ?? ""}`);
  for (const { attribs } of page.named("iframe")) names.add(attribs.src);
  return [...names].join(" ").toLowerCase();
}

/** Nothing for a page that is too full to be a wall. */
export function readingOf(page: Page): WallReading | undefined {
  const { ofBlock, regions, byElement } = layoutOf(page);
  if (regions.reduce((total, { parent, prose }) => total + (parent ? 0 : prose), 0) > MAX_WALL_PROSE) return undefined;
  const shown = page.blocks.filter(({ text }, at) => text !== "" && !ofBlock[at]?.pruned);
  if (shown.length > MAX_WALL_LINES) return undefined;
  const pronouns = PRONOUNS.get(declaredLanguage(page)?.split("-")[0] ?? "");
  // A `nav` that is never closed holds the whole page, and the layout does not prune such a wrapper.
  const isMenuOrFooter = (element: Element) =>
    (element.name === "nav" || element.name === "footer") && byElement.get(element)?.pruned !== undefined;
  const lines = page.blocks.flatMap((block, at) => {
    if (block.text === "" || closest(block.element, isMenuOrFooter)) return [];
    const chars = weightedLength(block) * (1 - linkShare(block));
    const text = fold(block.text.slice(0, 1000)).replace(QUOTED, "…");
    return {
      block,
      text,
      chars,
      isAside: ofBlock[at]?.pruned !== undefined,
      addressesVisitor: ADDRESSES_VISITOR.test(text) || pronouns?.test(text) === true,
    };
  });
  return {
    lines,
    headline: fold(headlineOf(page).heading?.text ?? ""),
    title: fold(documentTitle(page)),
    markup: markupOf(page),
    prose: shown.reduce((total, block) => total + proseChars(block), 0),
    buttons: [
      ...page.named("button").map((button) => textPieces(button).join(" ")),
      ...page
        .named("input")
        .map(({ attribs }) => (/submit|button/.test(attribs.type ?? "") ? (attribs.value ?? "") : "")),
      ...lines.map(({ block, text }) => (linkShare(block) > 0.9 ? text : "")),
    ].map(fold),
    hasArticle: page.named("article").length > 0,
    isSigned:
      page.named("time").length +
        metaValues(page, "article:published_time", "author").length +
        linkedTexts(page, "datePublished").length >
      0,
  };
}
