// Takes links or images out of Markdown that is already stored.
import type { Json, JsonObject } from "../core/article.ts";
import { escapeLineStart } from "../extract/write/markdown.ts";
import { withoutImages, withoutLinks } from "./markdown/links.ts";
import { LINE_PREFIX, passagesOf } from "./markdown/passages.ts";
import type { MarkdownFields } from "./rows.ts";

/** Both are kept unless they are `false`. */
export interface KeptInMarkdown {
  links?: boolean | undefined;
  images?: boolean | undefined;
}

/** Nothing for a line that held only images. */
function rewriteLine(line: string, { links, images }: KeptInMarkdown): string | undefined {
  const prefix = LINE_PREFIX.exec(line)?.[0] ?? "";
  const written = line.slice(prefix.length);
  const pictured = images === false ? withoutImages(written) : written;
  const text = (links === false ? withoutLinks(pictured) : pictured).trim();
  if (text === written.trim()) return line;
  if (text === "") return undefined;
  // What stood behind a bracket or an image now opens the line, where `#` or `1.` would be markup.
  const safe = /^!?\[/.test(written) ? escapeLineStart(text) : text;
  const hardBreak = line.endsWith("  ") ? "  " : "";
  return prefix + safe.replace(/ {2,}/g, " ") + hardBreak;
}

export function leaveOut(markdown: string, kept: KeptInMarkdown): string {
  let result = "";
  /** The gap and the list's marker of the images just left out, which the text after them takes over. */
  let vacant = { gap: "", prefix: "" };
  for (const { kind, lines, gap } of passagesOf(markdown)) {
    const rest = kind === "code" ? lines : lines.flatMap((line) => rewriteLine(line, kept) ?? []);
    if (rest.length === 0) {
      const prefix = LINE_PREFIX.exec(lines[0] as string)?.[0] ?? "";
      const isMarked = /[^\s>]/.test(prefix);
      if (isMarked || vacant.gap === "") vacant = { gap: vacant.gap.length > gap.length ? vacant.gap : gap, prefix };
      continue;
    }
    const text = rest.join("\n");
    const continuesItem = vacant.prefix !== "" && text.startsWith(vacant.prefix.replace(/[^>]/g, " "));
    if (result !== "") result += continuesItem || vacant.gap.length > gap.length ? vacant.gap : gap;
    result += continuesItem ? vacant.prefix + text.slice(vacant.prefix.length) : text;
    vacant = { gap: "", prefix: "" };
  }
  return result;
}

/** An export row with its Markdown rewritten, in each field that holds it. Plain text has no links to leave out. */
export function withOnlyKept(row: JsonObject, isMarkdown: MarkdownFields, kept: KeptInMarkdown): JsonObject {
  if (kept.links !== false && kept.images !== false) return row;
  const texts = [isMarkdown.markdown && row.markdown, isMarkdown.content && row.content];
  const rewrite = (value: Json) => (typeof value === "string" && texts.includes(value) ? leaveOut(value, kept) : value);
  return Object.fromEntries(Object.entries(row).map(([name, value]) => [name, rewrite(value)]));
}
