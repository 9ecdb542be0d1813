// Sections that only their heading gives away, whatever their classes are called.
import type { Element } from "domhandler";
import { DomUtils } from "htmlparser2";
import type { Block } from "../../html/block.ts";
import { findFirst } from "../../html/tree.ts";
import type { RegionRole } from "./furniture.ts";

const MAX_HEADING_CHARS = 120;

const oneOf = (words: string) =>
  `(?:${words
    .trim()
    .split(/\s*[,\n]\s*/)
    .join("|")})`;

const COMMENTS = new RegExp(
  `^(?:\\d+ |no |one |all |top |top rated |readers?'? |view |keine |ein )?${oneOf(`
    comments?, responses?(?= to|$), thoughts on, kommentare?, leserkommentare, gedanken zu, commentaires?, comentarios?, comentários?
    commenti, reacties, komentarze, kommentarer, комментарии, yorumlar, コメント, 评论, 댓글`)}(?: ?[(:]? ?\\d+\\)?| (?:on|to|zu) .*| [“"„].*|:)?$`,
  "i",
);

const MORE_TO_READ = new RegExp(
  `^${oneOf(`
    you (?:may|might) (?:also )?(?:like|enjoy|be interested in), related (?:articles?|posts?|stories|news|coverage|content), recommended(?: for you| stories| articles)?
    (?:most|more) (?:read|popular|viewed|stories|articles|news|like this), more from .+, read next, up next, trending(?: now| stories)?, popular (?:posts|articles|now)
    people who viewed .*, customers (?:also|who) .*, (?:das )?könnte (?:sie|dich) auch interessieren, (?:ähnliche|verwandte|weitere) (?:beiträge|artikel), mehr zum thema, auch interessant, meistgelesen
    (?:à|a) lire aussi, sur le même (?:sujet|thème), articles similaires, te puede interesar, noticias relacionadas, leia também, leggi anche, articoli correlati, lees ook, читайте также, 関連記事, 相关(?:文章|阅读|新闻)`)}[:…]?$`,
  "i",
);

/** The role of the section that this block opens. */
export function roleOfHeading(block: Block | undefined): RegionRole {
  if (block?.kind !== "heading" || block.text.length > MAX_HEADING_CHARS) return undefined;
  if (COMMENTS.test(block.text)) return "comments";
  return MORE_TO_READ.test(block.text) ? "aside" : undefined;
}

const SECTION_CLASS = /^(?:section|sect\d|refsect\d|subsection)(?:\s|$)/;

/** Readers' comments are dated, have boxes of their own, or end in a form. In code, `comment` is only a colour. */
const isOfReaders = ({ name, attribs }: Element) =>
  name === "time" || name === "form" || (name !== "span" && name !== "a" && /comment/i.test(attribs.class ?? ""));

/** A manual has sections on "Comments" and on a "Response", which hold code or are marked up like those beside them. */
export function isSectionOfManual(element: Element): boolean {
  const { name, attribs } = element;
  if (isOfReaders(element) || findFirst(element, isOfReaders)) return false;
  const holdsCode = findFirst(element, (inner) => inner.name === "pre") !== undefined;
  if (holdsCode && !/comment/i.test(attribs.id ?? "")) return true;
  const isSection = attribs.class === undefined ? name === "section" : SECTION_CLASS.test(attribs.class);
  if (!isSection) return false;
  const neighbours = [DomUtils.prevElementSibling(element), DomUtils.nextElementSibling(element)];
  return neighbours.some((other) => other?.name === name && other.attribs.class === attribs.class);
}
