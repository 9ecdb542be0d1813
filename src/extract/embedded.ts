// Pages that a script fills in often carry their whole text as data.
import type { Block } from "../html/block.ts";
import { readBlocks } from "../html/blocks.ts";
import type { Page } from "../html/page.ts";
import { parseHtml } from "../html/parse.ts";
import { isRecord } from "../spider/values.ts";
import { linkedValues } from "./metadata/markup/json-ld.ts";
import { markedElements } from "./metadata/markup/marked-elements.ts";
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

interface PreloadedTopic {
  posts: Record<string, unknown>[];
  /** The ids of all its posts, including those that the page loads later. */
  ids: unknown[];
}

function readPreloadedTopic(page: Page): PreloadedTopic | undefined {
  const data = markedElements(page).find(({ attribs }) => attribs["data-preloaded"] !== undefined)?.attribs[
    "data-preloaded"
  ];
  if (data === undefined) return undefined;
  try {
    const [, topic] = Object.entries(JSON.parse(data)).find(([key]) => /^topic_\d/.test(key)) ?? [];
    const { posts, stream } = JSON.parse(String(topic)).post_stream;
    return { posts: posts.filter(isRecord), ids: Array.isArray(stream) ? stream : [] };
  } catch {
    return undefined;
  }
}

/** Discourse, the forum software, keeps a topic's posts as JSON within JSON. */
export const preloadedTopic = (page: Page) => page.derive(readPreloadedTopic);

function readEmbedded(page: Page): Block[] {
  const posts = preloadedTopic(page)?.posts.map(({ cooked }) => cooked) ?? [];
  return (posts.length > 0 ? posts : linkedBodies(page)).flatMap((body) => readBlocks(parseHtml(asHtml(body))));
}

export function embeddedBlocks(page: Page): Block[] {
  return page.derive(readEmbedded);
}
