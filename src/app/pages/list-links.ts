import { z } from "zod";
import { ConfigError, codeOf, PageError } from "../../core/errors.ts";
import { MAX_SITEMAP_BYTES } from "../../core/limits.ts";
import { readSitemap } from "../../extract/sitemap.ts";
import { decodeHtml } from "../../html/decode.ts";
import { Page } from "../../html/page.ts";
import { fileInput } from "../runtime/inputs.ts";
import { readFileInput } from "../runtime/read-input.ts";
import { useCase } from "../runtime/use-case.ts";

const SITEMAP_OR_FEED_ROOT = /^[^<]*(?:<[?!][^>]*>\s*)*<(?:\w+:)?(?:urlset|sitemapindex|rss|feed|rdf)\b/i;
const PROLOGUE_CHARS = 10_000;

/** Markup with anchors is a page, unless it is a feed whose entries quote some. */
const mayBeSitemap = (text: string) => !/<a\s/i.test(text) || SITEMAP_OR_FEED_ROOT.test(text.slice(0, PROLOGUE_CHARS));

function urlsIn(bytes: Uint8Array): string[] {
  const text = decodeHtml(bytes);
  try {
    if (mayBeSitemap(text)) return readSitemap(bytes, null, undefined).entries.map(({ url }) => url);
  } catch (error) {
    if (codeOf(error) !== "bad_sitemap") throw error;
  }
  const anchors = new Page(text).elements.filter(({ name }) => name === "a");
  return anchors.flatMap(({ attribs }) => attribs.href?.replace(/[\t\r\n]/g, "").trim() || []);
}

const input = z.object({ file: fileInput.describe("A saved page, sitemap or feed.") });

/** A page's links as they are written, or a sitemap's or a feed's entries. Sorted and distinct. */
export const listLinks = useCase({ input, output: z.array(z.string()) }, async (runtime, { file }) => {
  const { label, bytes } = readFileInput(runtime, file, MAX_SITEMAP_BYTES);
  try {
    return [...new Set(urlsIn(bytes))].sort();
  } catch (error) {
    throw error instanceof PageError ? new ConfigError({ file: label, problem: error.message }) : error;
  }
});
