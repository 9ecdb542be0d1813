// Quick looks at a file that `inspect` or a browser has saved.

import { ConfigError, PageError } from "../../core/errors.ts";
import type { ExtractorName } from "../../core/extractor-names.ts";
import { MAX_PAGE_BYTES, MAX_SITEMAP_BYTES } from "../../core/limits.ts";
import { readSitemap } from "../../extract/sitemap.ts";
import { decodeHtml } from "../../html/decode.ts";
import { Page } from "../../html/page.ts";
import type { FileInput } from "../runtime/inputs.ts";
import { readFileInput } from "../runtime/read-input.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { extract } from "./extract.ts";

export interface Trial {
  extractors: ({ extractor: string } & (
    | { title: string; length: number; preview: string; failure?: undefined }
    | { failure: string }
  ))[];
  published_date: string | null;
  author: string | null;
}

const TRIED: ExtractorName[] = ["newspaper", "trafilatura", "learned"];

export async function tryExtractors(runtime: Runtime, file: FileInput, previewChars: number): Promise<Trial> {
  const { bytes: html } = readFileInput(runtime, file, MAX_PAGE_BYTES);
  const trial: Trial = { extractors: [], published_date: null, author: null };
  for (const extractor of TRIED) {
    const { article, attempts } = await extract(runtime, html, { order: [extractor] });
    const characters = Array.from(article?.content ?? "");
    trial.extractors.push(
      article
        ? {
            extractor,
            title: article.title,
            length: characters.length,
            preview: characters.slice(0, previewChars).join(""),
          }
        : { extractor, failure: attempts[0]?.message ?? "" },
    );
    trial.published_date ??= article?.published_date ?? null;
    trial.author ??= article?.author ?? null;
  }
  return trial;
}

function urlsIn(bytes: Uint8Array): string[] {
  const html = decodeHtml(bytes);
  try {
    // Markup with anchors is a page, unless it is a feed whose entries quote some.
    if (
      !/<a\s/i.test(html) ||
      /^[^<]*(?:<[?!][^>]*>\s*)*<(?:\w+:)?(?:urlset|sitemapindex|rss|feed|rdf)\b/i.test(html.slice(0, 10_000))
    )
      return readSitemap(bytes, null, undefined).entries.map(({ url }) => url);
  } catch (error) {
    if (!(error instanceof PageError && error.code === "bad_sitemap")) throw error;
  }
  return new Page(html).elements.flatMap(
    ({ name, attribs }) => (name === "a" && attribs.href?.replace(/[\t\r\n]/g, "").trim()) || [],
  );
}

/** A page's links as they are written, or a sitemap's or a feed's entries. Sorted and distinct. */
export async function extractUrls(runtime: Runtime, file: FileInput): Promise<string[]> {
  const { label, bytes } = readFileInput(runtime, file, MAX_SITEMAP_BYTES);
  try {
    return [...new Set(urlsIn(bytes))].sort();
  } catch (error) {
    throw error instanceof PageError ? new ConfigError({ file: label, problem: error.message }) : error;
  }
}
