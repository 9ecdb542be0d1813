// Labels a manual's page by its template. It shares no code with the extractors, so their every loss counts.
import { parseHTML } from "linkedom";
import type { Manual } from "./manuals.ts";

export interface ManualLabel {
  /** Without the headline. */
  text: string;
  code: string[];
  /** Whether anything on the page could be taken for a byline, or for the page's date, by a careful reader. */
  mayHaveAuthor: boolean;
  mayHaveDate: boolean;
}

const UNSEEN = 'script, style, noscript, svg, select, [hidden], [style*="display: none"]';
const BLOCK =
  /^(?:address|aside|blockquote|br|caption|center|d[dlt]|details|div|fig\w+|h[1-6r]|header|li|[ou]l|p|pre|section|summary|table|t[dhr])$/;
const BYLINE = '.author, .authorgroup, #author, meta[name="author" i], address';
const AUTHOR_HEADING = /^\s*(?:authors?(?:\(s\))?|written by|from)\b:?/im;
const DATE_MARKUP = '.pubdate, .releaseinfo, #revdate, time, meta[name*="date" i]';
const DATE_STAMP = /last (?:updated|modified)|generated on|release date|\breleased? (?:[\d.]+ )?on\b|^\s*date:/im;
/** A line that is only a date, as under the headline of release notes. */
const DATELINE = /^\s*[A-Z][a-z]+ \d\d?, \d{4}\s*$/m;
const MIN_TEXT_CHARS = 200;
/** A page with more of its text in links than this is a table of contents. */
const MAX_LINK_SHARE = 0.6;

function textOf(node: Node): string {
  if (node.nodeType === node.TEXT_NODE) return node.textContent ?? "";
  if (node.nodeType !== node.ELEMENT_NODE) return "";
  const inner = Array.from(node.childNodes, textOf).join("");
  return BLOCK.test(node.nodeName.toLowerCase()) ? `\n${inner}\n` : inner;
}

const sizeOf = (nodes: Iterable<Node>) => Array.from(nodes, textOf).join("").replace(/\s+/g, "").length;

/** Nothing for a page that has next to no text of its own, or that is mainly a list of other pages. */
export function labelOf(html: string, manual: Manual): ManualLabel | undefined {
  // linkedom tells attributes apart by their case, which HTML does not.
  const { document } = parseHTML(html.replaceAll(" CLASS=", " class="));
  const all = (selector: string) => [...document.querySelectorAll(selector)];
  for (const element of all(UNSEEN)) element.remove();
  const wholeText = all("body").map(textOf).join("");
  const mayHaveAuthor = all(BYLINE).length > 0 || AUTHOR_HEADING.test(wholeText);
  const mayHaveDate = all(DATE_MARKUP).length > 0 || DATE_STAMP.test(wholeText);
  const contentsSize = sizeOf(all(".toc, .toctree-wrapper, .ChildLinks, .section-toc"));

  if (manual.headline) document.querySelector(manual.headline)?.remove();
  if (manual.remove) for (const element of all(manual.remove)) element.remove();
  const roots = all(manual.content).filter((element) => !element.parentElement?.closest(manual.content));
  const within = (selector: string) => all(selector).filter((element) => roots.some((root) => root.contains(element)));
  const [heading] = manual.headline ? [] : within("h1, h2, h3, h4, h5");
  heading?.replaceChildren();

  const size = sizeOf(roots);
  const isListing = contentsSize > size || sizeOf(within("a[href]")) > size * MAX_LINK_SHARE;
  if (size < MIN_TEXT_CHARS || isListing) return undefined;
  const text = roots
    .map(textOf)
    .join("\n")
    .replace(/\s*\n\s*/g, "\n")
    .trim();
  return {
    text,
    code: within(manual.code ?? "pre")
      .map(textOf)
      .filter((listing) => /[\p{L}\p{N}]/u.test(listing)),
    mayHaveAuthor,
    mayHaveDate: mayHaveDate || DATELINE.test(text.split("\n", 1)[0] ?? ""),
  };
}
