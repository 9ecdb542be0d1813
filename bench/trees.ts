import { isDeepStrictEqual } from "node:util";
import { parse } from "parse5";
import { cpuMs, samplePages } from "./extraction.ts";
import { atLeast, built, type Verdict } from "./harness.ts";
import { browserOutline, ourOutline } from "./tree-outline.ts";

const { parseHtml } = await built("html/parse.js");

/** The rest is for the deliberate differences, such as XHTML's `<iframe/>`. */
const AGREEMENT_TARGET = 0.98;

/** How many real pages get the tree that parse5 gives as it comes, and what each parser takes. */
export async function trees(): Promise<Verdict[]> {
  const pages = samplePages();
  const agreeing = pages.filter((html) => isDeepStrictEqual(ourOutline(parseHtml(html)), browserOutline(html)));
  const ours = await cpuMs(pages, parseHtml);
  const peer = await cpuMs(pages, parse);
  console.log(`${pages.length} pages: scrapai ${ours.toFixed(1)} ms of CPU a page, parse5 ${peer.toFixed(1)} ms`);
  return [atLeast("pages whose tree is parse5's", agreeing.length / pages.length, AGREEMENT_TARGET)];
}
