import type { Json, JsonObject } from "../core/article.ts";
import { escapeLineStart } from "../extract/write/markdown.ts";
import { escapeText } from "../extract/write/markdown-inline.ts";
import { frontMatterOf } from "./front-matter.ts";
import type { MarkdownFields } from "./rows.ts";

const MAX_SLUG_CHARS = 50;

function slugOf({ title, url }: JsonObject): string {
  const name = String(title ?? URL.parse(String(url))?.pathname ?? "");
  const words = name.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  return Array.from(words.join("-")).slice(0, MAX_SLUG_CHARS).join("").replace(/-$/, "");
}

/** Markdown that shows the text as it is, line for line. Indentation goes, since it would make a code block. */
function plainAsMarkdown(text: string): string {
  const lines = text.split(/\r\n?|\n/).map((line) => escapeLineStart(escapeText(line.trim())));
  // Two spaces at its end keep a line apart from the next one in its paragraph.
  const withBreaks = lines.map((line, index) => (line !== "" && lines[index + 1] ? `${line}  ` : line));
  return withBreaks.join("\n").trim();
}

function headingOf(title: string): string {
  // A `#` at the end would close the heading.
  return `# ${escapeText(title.replace(/\s+/g, " ").trim()).replace(/#$/, "\\#")}`;
}

function bodyOf({ content, markdown }: JsonObject, isMarkdown: MarkdownFields): string {
  if (isMarkdown.markdown && typeof markdown === "string" && markdown !== "") return markdown;
  if (typeof content !== "string") return "";
  return isMarkdown.content ? content : plainAsMarkdown(content);
}

/** One item as a file: its fields as YAML front matter, then its title and its text. */
export function markdownFile(
  row: JsonObject,
  isMarkdown: MarkdownFields = { content: false, markdown: true },
): { name: string; text: string } {
  const isBody = (name: string) => name === "content" || (name === "markdown" && isMarkdown.markdown);
  const isEmpty = (value: Json) => value === null || (Array.isArray(value) && value.length === 0);
  const fields = Object.entries(row).filter(([name, value]) => !isBody(name) && !isEmpty(value));
  const heading = typeof row.title === "string" && headingOf(row.title);
  const parts = [frontMatterOf(Object.fromEntries(fields)), heading, bodyOf(row, isMarkdown)];
  return {
    name: `${[row.id, slugOf(row)].filter(Boolean).join("-")}.md`,
    text: `${parts.filter(Boolean).join("\n\n")}\n`,
  };
}
