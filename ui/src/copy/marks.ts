// Shows the marks that the server has put in a copy, and goes from one to another.
import { addSheet } from "./elements.ts";
import marksCss from "./marks.css?inline";

export type Fate = "kept" | "lost" | "dropped" | "navigation";

/** Neighbouring marks with one fate. */
export interface Passage {
  fate: Fate;
  marks: Element[];
}

const TOKENS = "text text-soft sunken info good good-ground warning warning-ground bad bad-ground".split(" ");
const CURRENT = "data-scrapai-current";

/** The tokens as they are on the frame, which is light in both themes, as most sites are. */
function tokensOn(frame: Element): string {
  const probe = document.createElement("span");
  frame.after(probe);
  const values = TOKENS.map((token) => {
    probe.style.color = `var(--${token})`;
    return `--scrapai-${token}: ${getComputedStyle(probe).color};`;
  });
  probe.remove();
  return `:root { ${values.join(" ")} }`;
}

/** Gives the marked passages in the page's order. */
export function showMarks(copy: Document): Passage[] {
  const frame = copy.defaultView?.frameElement;
  if (frame) addSheet(copy, marksCss + tokensOn(frame));
  const passages: Passage[] = [];
  for (const mark of copy.querySelectorAll("[data-scrapai-fate]")) {
    const fate = mark.getAttribute("data-scrapai-fate") as Fate;
    const last = passages.at(-1);
    if (last?.fate === fate) last.marks.push(mark);
    else passages.push({ fate, marks: [mark] });
  }
  return passages;
}

/** Whether the site's styles hide it, or have moved it off the page. */
function isHidden(mark: Element): boolean {
  if (!mark.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return true;
  const { scrollX = 0, scrollY = 0 } = mark.ownerDocument.defaultView ?? {};
  const { right, bottom } = mark.getBoundingClientRect();
  return right + scrollX < 0 || bottom + scrollY < 0;
}

export const hasHiddenText = ({ marks }: Passage) => marks.some((mark) => mark.textContent?.trim() && isHidden(mark));

/** Scrolls the copy, and not the view around its frame. */
export function scrollTo(element: Element): void {
  const { scrollX, scrollY } = window;
  element.scrollIntoView({ block: "center", behavior: "instant" });
  window.scrollTo({ left: scrollX, top: scrollY, behavior: "instant" });
}

/** The row that the item is from, if it is one of a listing's. */
export const ownRowOf = (copy: Document) => copy.querySelector("[data-scrapai-item]");

function blockAround(mark: Element): Element {
  let block = mark;
  while (block.parentElement && getComputedStyle(block).display === "inline") block = block.parentElement;
  return block;
}

/** Sets off the passage's first block until the function that it gives is called. */
export function pointAt({ marks }: Passage): () => void {
  const [first] = marks;
  const block = first && blockAround(first);
  const pointed = marks.filter((mark) => block?.contains(mark));
  for (const mark of pointed) mark.setAttribute(CURRENT, "");
  if (first) scrollTo(first);
  return () => {
    for (const mark of pointed) mark.removeAttribute(CURRENT);
  };
}

/** A formula, or an element of which an attribute is read, such as a link's address. */
export const hasKeptElements = (passages: Passage[]) =>
  passages.some(({ fate, marks }) => fate === "kept" && marks.some(({ localName }) => localName !== "scrapai-text"));
