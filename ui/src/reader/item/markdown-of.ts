import type { Item } from "../../api/routes.d.ts";
import { hasOwnFields, isObject } from "../fields.ts";

const valueAt = (root: unknown, ...path: string[]) =>
  path.reduce((value, key) => (isObject(value) ? value[key] : undefined), root);

/**
 * The item's text as Markdown, if it has that. Where the spider reads `content` itself, an article's `markdown` is still
 * the extractor's other text, and only the spider's definition says whether `content` is Markdown.
 */
export function markdownOf(item: Item, definition: unknown): string | null | undefined {
  const directive = hasOwnFields(item)
    ? valueAt(definition, "callbacks", `${item.metadata?._callback}`, "extract", "content")
    : valueAt(definition, "settings", "FIELDS", "content");
  if (valueAt(directive, "to_markdown") || valueAt(directive, "from") === "markdown") return item.content;
  return directive || hasOwnFields(item) ? null : item.markdown;
}
