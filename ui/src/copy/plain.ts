// Shows a copy without the site's styles, and with all that they or the markup hide.
import { addSheet } from "./elements.ts";
import plainCss from "./plain.css?inline";

/** Gives the function that brings the site's look back. The elements stay the same, so listeners and marks do too. */
export function makePlain(copy: Document): () => void {
  const undoings: (() => void)[] = [];
  function setEach(selector: string, attribute: string, value: string | null) {
    const set = (element: Element, to: string | null) =>
      to === null ? element.removeAttribute(attribute) : element.setAttribute(attribute, to);
    for (const element of copy.querySelectorAll(selector)) {
      const before = element.getAttribute(attribute);
      set(element, value);
      undoings.push(() => set(element, before));
    }
  }
  setEach("style[data-scrapai-site]", "media", "not all");
  setEach("[data-scrapai-n][style]:not(svg, svg *)", "style", null);
  for (const attribute of ["hidden", "bgcolor", "text", "color"])
    setEach(`[${attribute}]:not(svg, svg *, img)`, attribute, null);
  setEach("details, dialog", "open", "");
  const sheet = addSheet(copy, plainCss);
  return () => {
    sheet.remove();
    for (const undo of undoings) undo();
  };
}
