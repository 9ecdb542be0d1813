// APIs give their texts as HTML, such as a post's body or a title with `&amp;`.
import type { Json } from "../../core/article.ts";
import { Page } from "../../html/page.ts";
import { collapse } from "../../html/tree.ts";
import { writeMarkdown } from "../write/markdown.ts";

const MARKUP = /<[a-z/]|&#?\w+;/i;

export function withoutTags(value: Json): Json {
  if (typeof value !== "string" || !MARKUP.test(value)) return value;
  return collapse(new Page(value).blocks.map(({ text }) => text).join(" "));
}

/** A list or an object gives the text of all that it holds. */
export function textOfJson(value: Json): string {
  if (value === null) return "";
  const parts = typeof value === "object" ? Object.values(value).map(textOfJson) : [String(withoutTags(value))];
  return parts.filter((part) => part !== "").join(" ");
}

/** Text without markup stays as it is, with its line breaks. `page` is what links resolve against. */
export function markdownOfJson(value: Json, page: Page): Json {
  if (typeof value !== "string" || !MARKUP.test(value)) return value;
  return writeMarkdown(new Page(value).blocks, (reference) => page.resolve(reference));
}
