// Authors set warnings, quotations and digressions apart in the same markup that sites use for their sidebars.
import type { Block } from "../../html/block.ts";
import { findFirst } from "../../html/tree.ts";
import type { Inset, Region } from "./region.ts";

const NOTE_NAME =
  /(?:^|[^a-z])(?:notes?|warning|tip|hint|caution|danger|important|admonition|callout|(?:foot|side|margin)notes?|fact-?box|example)(?:$|[^a-z])|quote/;
const SIDEBAR_NAME = /(?:^|\s)sidebar(?:block)?(?:\s|$)/;
/** A pull quote repeats the text, and the others speak of something else. */
const NOT_INSET_NAME =
  /pull|related|newsletter|subscri|sign-?up|promo|advert|sponsor|cta|share|author|bio|widget|cookie|comment|testimonial|(?:^|[^a-z])ads?(?:$|[^a-z])/;
const SECTION_NAME = /^(?:section|sect\d|sectionbody|chapter|appendix|preface|simplesect)$/;
const MAX_LINK_SHARE = 0.3;
const CONTROL_TAG = /^(?:form|input|nav)$/;

/** `amongText` has the regions that hold a paragraph or a listing of their own, rather than only boxes. */
export function insetOf(region: Region, amongText: ReadonlySet<Region>): Inset {
  const { element, parent, chars, linkChars } = region;
  if (!parent || linkChars > chars * MAX_LINK_SHARE) return undefined;
  const classes = region.classes.text;
  if (classes === "" && element.name !== "aside") return undefined;
  const isInSection = SECTION_NAME.test(parent.classes.text);
  if (!amongText.has(parent) && !isInSection) return undefined;
  const names = `${classes} ${element.attribs.role ?? ""}`.toLowerCase();
  const isSidebar = SIDEBAR_NAME.test(names);
  const isNote = NOTE_NAME.test(names) || (isSidebar && isInSection);
  const isSetApart = isNote || isSidebar || element.name === "aside";
  if (!isSetApart) return undefined;
  if (NOT_INSET_NAME.test(names) || findFirst(element, ({ name }) => CONTROL_TAG.test(name))) return undefined;
  if (isNote) return "note";
  return region.prose > 0 ? "box" : undefined;
}

/** The regions that a long paragraph or a listing stands in directly, or through wrappers that hold nothing else. */
export function regionsAmongText(
  blocks: readonly Block[],
  ofBlock: readonly Region[],
  isText: (block: Block) => boolean,
): Set<Region> {
  const holders = new Set<Region>();
  for (let at = 0; at < blocks.length; at++) {
    if (!isText(blocks[at] as Block)) continue;
    let holder = ofBlock[at];
    while (holder && holder.end - holder.start === 1 && holder.role === undefined) holder = holder.parent;
    if (holder) holders.add(holder);
  }
  return holders;
}
