// Marks on a copy's elements. The copy's own style sheet draws them, so they follow scrolling, and hovering needs no rendering by React.
import { addSheet } from "../copy/elements.ts";

const ATTRIBUTES = {
  hovered: "data-scrapai-hovered",
  /** The keyboard's place, which shows over a match. */
  current: "data-scrapai-current",
  /** What was clicked, until the server says what matches. */
  pointed: "data-scrapai-pointed",
  matched: "data-scrapai-matched",
  removed: "data-scrapai-removed",
};

export function addOutlineStyles(copy: Document): void {
  const token = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(name);
  const outline = (style: string, colour: string) =>
    `outline: 2px ${style} ${token(colour)} !important; outline-offset: -1px !important;`;
  const tint = (colour: string) =>
    `box-shadow: inset 0 0 0 100vmax color-mix(in srgb, ${token(colour)} 14%, transparent) !important;`;
  const rules = `
    * { cursor: crosshair !important; }
    [${ATTRIBUTES.pointed}] { ${outline("solid", "--info")} }
    [${ATTRIBUTES.removed}] { ${outline("dashed", "--bad")} ${tint("--bad")} opacity: 0.6 !important; }
    [${ATTRIBUTES.matched}] { ${outline("solid", "--accent")} ${tint("--accent")} }
    [${ATTRIBUTES.current}] { ${outline("solid", "--info")} }
    [${ATTRIBUTES.hovered}] { ${outline("dashed", "--info")} }`;
  addSheet(copy, `@layer scrapai-outlines { ${rules} }`);
}

/** Gives a function that takes the mark off again. */
export function mark(kind: keyof typeof ATTRIBUTES, elements: readonly (Element | undefined)[]): () => void {
  for (const element of elements) element?.setAttribute(ATTRIBUTES[kind], "");
  return () => {
    for (const element of elements) element?.removeAttribute(ATTRIBUTES[kind]);
  };
}
