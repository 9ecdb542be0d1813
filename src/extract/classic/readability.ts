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
  const html = body ? render(body, { encodeEntities: "utf8" }) : "<body></body>";
  const { document } = linkedom().parseHTML(`<html><head></head>${html}</html>`);
  // Classes say what a formula, a line number and a listing's language are.
  const content = new (mozilla().Readability)(document, { keepClasses: true, disableJSONLD: true }).parse()?.content;
  return content ? readBlocks(parseHtml(content)) : [];
}

/** The body as Mozilla's Readability finds it. */
export function readabilityBlocks(page: Page): Block[] {
  return page.derive(readWithReadability);
}
