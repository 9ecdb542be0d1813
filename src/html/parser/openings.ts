// What the HTML Standard's rules for the body do with the commonest start tags.
import { html } from "parse5";
import type { Tag } from "./tag.ts";

export interface Opening {
  /** What the tag closes first, if that is open. A heading and an item close a paragraph too. */
  readonly closes: "nothing" | "paragraph" | "heading" | "item" | "link" | "button";
  /** Whether formatting elements that were closed too early are opened again around it. */
  readonly reopensFormatting: boolean;
  readonly isFormatting: boolean;
  readonly isVoid: boolean;
  readonly namespace: html.NS;
}

export const HEADINGS = new Set(["h1", "h2", "h3", "h4", "h5", "h6"]);

const INLINE: Opening = {
  closes: "nothing",
  reopensFormatting: true,
  isFormatting: false,
  isVoid: false,
  namespace: html.NS.HTML,
};

const BY_TAG_ID = new Map<html.TAG_ID, Opening>();

function define(names: string, differences: Partial<Opening>): void {
  const opening = Object.assign({}, INLINE, differences);
  for (const name of names.split(" ")) BY_TAG_ID.set(html.getTagID(name), opening);
}

// The tags that parse5 does not know share one id, so a custom element stands for them all.
define("span label sub sup custom-element", {});
define("b code em font i s small strong u", { isFormatting: true });
define("a", { isFormatting: true, closes: "link" });
define("button", { closes: "button" });
define("br img input wbr", { isVoid: true });
define("svg", { namespace: html.NS.SVG });
define("link meta source", { reopensFormatting: false, isVoid: true });
define("div p ul ol dl nav main aside figure figcaption header footer article section blockquote details summary", {
  reopensFormatting: false,
  closes: "paragraph",
});
define([...HEADINGS].join(" "), { reopensFormatting: false, closes: "heading" });
define("li", { reopensFormatting: false, closes: "item" });

/** Nothing for a tag with other rules, or with a closing slash that may matter. */
export function openingOf({ tagID, selfClosing }: Tag): Opening | undefined {
  const opening = BY_TAG_ID.get(tagID);
  return selfClosing && !opening?.isVoid ? undefined : opening;
}
