// How an element of a page's copy is found again in the page that the copy was written from.
import type { Element } from "domhandler";
import { Page } from "../../html/page.ts";
import type { Settings } from "../../spider/settings.ts";
import { type PackedSnapshot, unpackSnapshot } from "../../store/snapshot.ts";

/** Its value is the element's index in `Page.elements`, before `REMOVE_SELECTORS`. */
export const NUMBER_ATTRIBUTE = "data-scrapai-n";

/** The page that selectors read: the rendering if there is one, and otherwise what was fetched. */
export function pageOfSnapshot(snapshot: PackedSnapshot, { DEFAULT_CHARSET }: Pick<Settings, "DEFAULT_CHARSET">): Page {
  const { renderedHtml, ...bytes } = unpackSnapshot(snapshot);
  const fetched = Page.decode(bytes, DEFAULT_CHARSET);
  return renderedHtml === undefined ? fetched : new Page(renderedHtml, fetched.url, fetched.encoding);
}

export const elementNumbered = (page: Page, number: number): Element | undefined => page.elements[number];
