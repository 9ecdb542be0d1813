// Writes a page's copy from our own tree, with each element's number.
import type { AnyNode, Element, Text } from "domhandler";
import { NUMBER_ATTRIBUTE } from "../../crawl/pages/numbered-elements.ts";
import type { Fate } from "../../extract/left-out.ts";
import { escapeHtml } from "../../extract/write/clean-html.ts";
import type { Page } from "../../html/page.ts";
import { isElement, isText } from "../../html/tree.ts";
import { isUnread } from "../../html/visibility.ts";
import type { PageFiles } from "./files.ts";
import { attributesOf, tagOf } from "./tags.ts";

export interface CopyMarks {
  /** An element has one if it is a formula, or if an attribute of it was read. */
  fates: ReadonlyMap<AnyNode, Fate>;
  /** The row of a listing that the item is from. */
  ownRow?: Element | undefined;
}

const FATE_ATTRIBUTE = "data-scrapai-fate";
const OWN_ROW_ATTRIBUTE = "data-scrapai-item";
const MARK_TAG = "scrapai-text";

const HTML_NAMESPACE = "http://www.w3.org/1999/xhtml";
const VOID_TAGS = new Set(["br", "col", "hr", "img", "input", "wbr"]);
/** A parser drops a line break at the start of these. */
const DROPS_FIRST_BREAK = new Set(["pre", "textarea"]);
const HOLDS_ONLY_TEXT = new Set(["option", "optgroup", "select", "textarea"]);
/** Elsewhere an element around a space could become a column of the layout. */
const RUNNING_TEXT = new Set(["p", "pre", "code", "span"]);

/** Links have no address, so the browser does not style them. Scripts would have shown the page and its lazy images. */
const BASE_STYLE = `@layer scrapai{a[data-href]{color:LinkText;text-decoration:underline}
html,body{visibility:visible!important;opacity:1!important}img[loading]{opacity:1!important}}`;
const EMPTY_PICTURE = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg"><rect width="100%" height="100%" fill="#8882"/></svg>',
)}`;

function startTag(tag: string, attributes: Record<string, string | undefined>): string {
  const written = Object.entries(attributes).map(([name, value]) =>
    value === undefined ? "" : ` ${name}="${escapeHtml(value)}"`,
  );
  return `<${tag}${written.join("")}>`;
}

class CopyWriter {
  readonly #page: Page;
  readonly #files: PageFiles;
  readonly #marks: CopyMarks | undefined;
  readonly #numbers: Map<Element, number>;
  readonly #parts: string[] = [];

  constructor(page: Page, files: PageFiles, marks: CopyMarks | undefined) {
    this.#page = page;
    this.#files = files;
    this.#marks = marks;
    this.#numbers = new Map(page.elements.map((element, number) => [element, number]));
  }

  write(): string {
    const { document, elements } = this.#page;
    const root = elements[0] as Element;
    // Without a doctype the browser lays the copy out as it would the page.
    if (document["x-mode"] !== "quirks") this.#parts.push("<!doctype html>");
    this.#parts.push(this.#startTagOf(root, "html"), `<head><meta charset="utf-8"><style>${BASE_STYLE}</style>`);
    // Only `</style` can end a sheet in the head, and CSS reads `<\/` as `</`.
    for (const { css, media } of this.#files.writeSheets())
      this.#parts.push(startTag("style", { media, "data-scrapai-site": "" }), css.replaceAll("</", "<\\/"), "</style>");
    this.#parts.push("</head>");
    this.#writeChildren(root);
    return `${this.#parts.join("")}</html>`;
  }

  #writeChildren(parent: Element): void {
    for (const child of parent.children) {
      if (isText(child)) this.#writeText(child, parent);
      else if (isElement(child)) this.#writeElement(child);
    }
  }

  #writeText(text: Text, parent: Element): void {
    const fate = this.#marks?.fates.get(text);
    const html = escapeHtml(text.data);
    const isMarked = fate && mayHoldMarks(parent) && (RUNNING_TEXT.has(parent.name) || /\S/.test(text.data));
    this.#parts.push(isMarked ? `<${MARK_TAG} ${FATE_ATTRIBUTE}="${fate}">${html}</${MARK_TAG}>` : html);
  }

  #writeElement(element: Element): void {
    const tag = tagOf(element);
    if (tag === undefined) return;
    this.#parts.push(this.#startTagOf(element, tag));
    const isHtml = element.namespace === HTML_NAMESPACE;
    if (VOID_TAGS.has(tag) && (isHtml || tag === "img")) return;
    if (DROPS_FIRST_BREAK.has(tag) && isHtml) this.#parts.push("\n");
    this.#writeChildren(element);
    this.#parts.push(`</${tag}>`);
  }

  #startTagOf(element: Element, tag: string): string {
    const { style } = element.attribs;
    return startTag(tag, {
      [NUMBER_ATTRIBUTE]: String(this.#numbers.get(element)),
      ...attributesOf(element),
      style: style && this.#files.rewrite(style),
      ...(tag === "img" && this.#pictureAttributes(element)),
      // Its picture is a second one of a lazy image, and its text a plea to turn scripts on.
      ...(element.name === "noscript" && isUnread(element) && { hidden: "" }),
      [FATE_ATTRIBUTE]: this.#fateOf(element),
      [OWN_ROW_ATTRIBUTE]: element === this.#marks?.ownRow ? "" : undefined,
    });
  }

  #pictureAttributes(element: Element) {
    const { width, height, src, class: classes = "" } = element.attribs;
    const picture = this.#files.pictureOf(element);
    const isLazy = src === undefined || /lazy/i.test(classes);
    return { src: picture ?? (width && height ? EMPTY_PICTURE : undefined), loading: isLazy ? "eager" : undefined };
  }

  /** An element in which no mark may stand has the fate of its text. */
  #fateOf(element: Element): Fate | undefined {
    const fates = this.#marks?.fates;
    const text = mayHoldMarks(element)
      ? undefined
      : element.children.find((child) => isText(child) && fates?.has(child));
    return fates?.get(text ?? element);
  }
}

function mayHoldMarks(element: Element): boolean {
  return element.namespace === HTML_NAMESPACE && !HOLDS_ONLY_TEXT.has(element.name);
}

/** `files` has fetched what it could. */
export const writeCopy = (page: Page, files: PageFiles, marks?: CopyMarks) =>
  new CopyWriter(page, files, marks).write();
