import type { Source } from "./extractor-names.ts";
import type { LeftOut } from "./left-out.ts";
import type { Reason } from "./outcomes.ts";

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
export type JsonObject = { [key: string]: Json };

export type Image = { src: string; alt: string };
export type Video = { src: string; type: string };

/**
 * Where a value was read. `page` is the visible text, `title` the `<title>`, `model` a language model's answer,
 * `feed` the entry that led to the page, and `plugin` a plugin's extractor or `onItem`.
 */
export const ORIGINS = [
  "json-ld",
  "microdata",
  "rdfa",
  "meta",
  "title",
  "page",
  "script",
  "url",
  "selector",
  "model",
  "feed",
  "plugin",
] as const;
export type Origin = (typeof ORIGINS)[number];
export type Provenance = Record<"title" | "author" | "published_date", Origin | null>;

/** What every article carries, whichever extractor won. `custom` and `newspaper` add keys of their own. */
export type ArticleMetadata = JsonObject & CommonMetadata;

export type CommonMetadata = {
  markdown: string;
  top_image: string | null;
  images: Image[];
  videos: Video[];
  description: string | null;
  sitename: string | null;
  categories: string[];
  tags: string[];
  fingerprint: string;
  license: string | null;
  /** An ISO 639 code, such as `de`. */
  language: string | null;
  canonical_url: string | null;
  /** What the page's JSON-LD says, which publishers often get wrong. */
  accessible_for_free: boolean | null;
  provenance: Provenance;
  /** The PDFs that the page links to. */
  pdf_links: string[];
};

export interface Article {
  /** `null` only when `extract` was given no URL. */
  url: string | null;
  title: string;
  /** Plain text, without the headline. */
  content: string;
  markdown: string;
  author: string | null;
  /** ISO 8601: a bare day, or a time with the page's own offset where it has one. */
  published_date: string | null;
  source: Source;
  extracted_at: string;
  metadata: ArticleMetadata & { left_out: LeftOut };
  /** The content as plain HTML. `extract` gives it; it is never stored. */
  clean_html?: string;
}

/** One extractor's try at one page. */
export interface Attempt {
  extractor: string;
  outcome: "accepted" | "rejected" | "failed" | "skipped" | "rendered";
  reason: Reason["code"] | null;
  message: string | null;
}

/** Counts code points, as Python does, but only as far as the minimum needs. */
function lengthUpTo(text: string, enough: number): number {
  return Array.from(text.trim().slice(0, enough * 2)).length;
}

export function whyInvalid(
  { title, content }: { title: string; content: string },
  { MIN_TITLE_CHARS, MIN_CONTENT_CHARS }: { MIN_TITLE_CHARS: number; MIN_CONTENT_CHARS: number },
): Reason | undefined {
  const contentChars = lengthUpTo(content, MIN_CONTENT_CHARS);
  if (contentChars < MIN_CONTENT_CHARS) {
    return { code: "too_short", message: `content has ${contentChars} characters, fewer than ${MIN_CONTENT_CHARS}` };
  }
  const titleChars = lengthUpTo(title, MIN_TITLE_CHARS);
  if (titleChars < MIN_TITLE_CHARS) {
    return { code: "too_short", message: `title has ${titleChars} characters, fewer than ${MIN_TITLE_CHARS}` };
  }
  return undefined;
}

/** Extractors that say the same are named together. */
export function describeAttempts(attempts: readonly Attempt[]): string {
  const byText = new Map<string, string[]>();
  for (const { extractor, outcome, message } of attempts)
    byText.set(message ?? outcome, [...(byText.get(message ?? outcome) ?? []), extractor]);
  return Array.from(byText, ([text, names]) => `${names.join(", ")}: ${text}`).join("; ");
}
