// Text that a spider or a hook takes out of `content` must not live on in the Markdown, which exports and chunks use.
import type { JsonObject } from "../core/article.ts";
import type { ItemValues } from "../core/item.ts";
import { fingerprint } from "./metadata/fingerprint.ts";
import { blocksOfText } from "./text-blocks.ts";
import { writeMarkdown } from "./write/markdown.ts";

const markdownOfText = (text: string) => writeMarkdown(blocksOfText(text), () => undefined);

/** New values for the metadata that still stands for the content of `before`. */
export function followContent(item: ItemValues, before: ItemValues, markdownOf = markdownOfText): JsonObject {
  const { content, metadata } = item;
  const isLeftBehind = (name: string) => typeof metadata[name] === "string" && metadata[name] === before.metadata[name];
  if (content === before.content) return {};
  return {
    ...(isLeftBehind("markdown") && { markdown: markdownOf(content ?? "") }),
    ...(isLeftBehind("fingerprint") && { fingerprint: fingerprint(content ?? "") }),
  };
}
