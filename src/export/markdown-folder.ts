import { stringify } from "yaml";
import type { JsonObject } from "../core/article.ts";
import { escapeText } from "../extract/write/markdown-inline.ts";

const MAX_SLUG_CHARS = 50;

function slugOf({ title, url }: JsonObject): string {
  const words =
    String(title ?? URL.parse(String(url))?.pathname ?? "")
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  return Array.from(words.join("-")).slice(0, MAX_SLUG_CHARS).join("").replace(/-$/, "");
}

/** One item as a file: its fields as YAML front matter, then its title and its text. */
export function markdownFile(row: JsonObject): { name: string; text: string } {
  const { content, markdown, ...others } = row;
  const fields = Object.entries(others).filter(
    ([, value]) => value !== null && !(Array.isArray(value) && value.length === 0),
  );
  // Quoted, so that no reader takes a title for a date or a flag, and no line of a value can end the front matter.
  const frontMatter = stringify(Object.fromEntries(fields), {
    defaultStringType: "QUOTE_DOUBLE",
    defaultKeyType: "PLAIN",
    doubleQuotedAsJSON: true,
    lineWidth: 0,
  });
  const heading = typeof row.title === "string" && `# ${escapeText(row.title.replace(/\s+/g, " ").trim())}`;
  // A callback's content is whatever its directive made, which may be Markdown already.
  const plain = typeof content === "string" && (row.callback === undefined ? escapeText(content) : content);
  const body = typeof markdown === "string" && markdown !== "" ? markdown : plain;
  return {
    name: `${[row.id, slugOf(row)].filter(Boolean).join("-")}.md`,
    text: `${[`---\n${frontMatter}---`, heading, body].filter(Boolean).join("\n\n")}\n`,
  };
}
