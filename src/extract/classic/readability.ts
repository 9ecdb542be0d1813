import { render } from "dom-serializer";
import { lazyPackage } from "../../core/lazy.ts";
import type { Block } from "../../html/block.ts";
import { readBlocks } from "../../html/blocks.ts";
import type { Page } from "../../html/page.ts";
import { parseHtml } from "../../html/parse.ts";

const linkedom = lazyPackage<{ parseHTML(html: string): { document: Document } }>("linkedom");
const mozilla = lazyPackage<typeof import("@mozilla/readability")>("@mozilla/readability");

function readWithReadability(page: Page): Block[] {
  // From our tree, because linkedom adds no <html> or <body> to a page that leaves them out.
  const body = page.named("body")[0];
  const html = body ? render([body, ...siblingsAfter(body)], { encodeEntities: "utf8" }) : "";
  const { document } = linkedom().parseHTML(`<html><head></head>${html.replace(/<\/body>/g, "")}</body></html>`);
  // Classes say what a formula, a line number and a listing's language are.
  const content = new (mozilla().Readability)(document, { keepClasses: true, disableJSONLD: true }).parse()?.content;
  return content ? readBlocks(parseHtml(content)) : [];
}

/** A stray `</body>` leaves the rest of the page beside the body; browsers put it back in. */
function siblingsAfter(node: Block["element"]) {
  return node.parent?.children.slice(node.parent.children.indexOf(node) + 1) ?? [];
}

/** The body as Mozilla's Readability finds it. */
export function readabilityBlocks(page: Page): Block[] {
  return page.derive(readWithReadability);
}
