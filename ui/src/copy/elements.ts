// Between the elements of a page's copy and the numbers by which the server knows them.
export const NUMBER_ATTRIBUTE = "data-scrapai-n";

/** The element's own number, or that of the nearest one around it. A mark has none of its own. */
export function numberOf(element: Element): number | undefined {
  const written = element.closest(`[${NUMBER_ATTRIBUTE}]`)?.getAttribute(NUMBER_ATTRIBUTE);
  return written ? Number(written) : undefined;
}

/** Undefined for an element that the copy leaves out, such as a script. */
export function elementNumbered(copy: Document, number: number): Element | undefined {
  return copy.querySelector(`[${NUMBER_ATTRIBUTE}="${number}"]`) ?? undefined;
}

/** Adds a sheet before the site's, where its `!important` rules within a layer win over all of theirs. */
export function addSheet(copy: Document, css: string): HTMLStyleElement {
  const style = copy.createElement("style");
  style.textContent = css;
  copy.head.prepend(style);
  return style;
}
