// Pages that a script fills in often carry their whole text as data.
import type { Block } from "../html/block.ts";
import { readBlocks } from "../html/blocks.ts";
import type { Page } from "../html/page.ts";
import { parseHtml } from "../html/parse.ts";
import { isRecord } from "../spider/values.ts";
import { linkedValues } from "./metadata/markup/json-ld.ts";
import { escapeHtml } from "./write/clean-html.ts";

export function asHtml(body: unknown): string {
  if (typeof body !== "string") return "";
  if (/<\/?(?:p|br|div)\b/i.test(body)) return body;
  return escapeHtml(body)
    .replace(/&amp;(?=#?\w+;)/g, "&")
    .replaceAll("\n", "<p>");
}

function linkedBodies(page: Page): unknown[] {
  const [body] = [...linkedValues(page, "articleBody"), ...linkedValues(page, "text")];
  const answers = ["acceptedAnswer", "suggestedAnswer"].flatMap((property) => linkedValues(page, property));
  return [body, ...answers.map((answer) => (isRecord(answer) ? answer.text : undefined))];
}

/** Discourse, the forum software, keeps a topic's posts as JSON within JSON. */
export function preloadedPosts(page: Page): Record<string, unknown>[] {
  const data = page.elements.find(({ attribs }) => attribs["data-preloaded"] !== undefined)?.attribs["data-preloaded"];
  if (data === undefined) return [];
  try {
    const [, topic] = Object.entries(JSON.parse(data)).find(([key]) => /^topic_\d/.test(key)) ?? [];
    return JSON.parse(String(topic)).post_stream.posts.filter(isRecord);
  } catch {
    return [];
  }
}

function readEmbedded(page: Page): Block[] {
  const posts = preloadedPosts(page).map(({ cooked }) => cooked);
  return (posts.length > 0 ? posts : linkedBodies(page)).flatMap((body) => readBlocks(parseHtml(asHtml(body))));
}

export function embeddedBlocks(page: Page): Block[] {
  return page.derive(readEmbedded);
}
