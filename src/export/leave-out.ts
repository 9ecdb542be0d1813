// Takes links or images out of Markdown that is already stored.
import type { Json, JsonObject } from "../core/article.ts";
import { escapeLineStart } from "../extract/write/markdown.ts";
import { withoutImages, withoutLinks } from "./markdown/links.ts";
import { LINE_PREFIX, type Passage, passagesOf } from "./markdown/passages.ts";
import type { MarkdownFields } from "./rows.ts";

/** Both are kept unless they are `false`. */
export interface KeptInMarkdown {
  links?: boolean | undefined;
  images?: boolean | undefined;
}

/** The place of images that were just left out. The text after them takes it over. */
interface Vacancy {
  gap: string;
  /** The marks of the list item or quotation that the images stood in. */
  prefix: string;
}

const NO_VACANCY: Vacancy = { gap: "", prefix: "" };

const prefixOf = (line: string) => LINE_PREFIX.exec(line)?.[0] ?? "";
const widerGap = (first: string, second: string) => (first.length > second.length ? first : second);

/** Gives undefined for a line that held only images. */
function rewriteLine(line: string, { links, images }: KeptInMarkdown): string | undefined {
  const prefix = prefixOf(line);
  const written = line.slice(prefix.length);
  let text = written;
  if (images === false) text = withoutImages(text);
  if (links === false) text = withoutLinks(text);
  text = text.trim();
  if (text === written.trim()) return line;
  if (text === "") return undefined;
  // What stood behind a bracket or an image now opens the line, where `#` or `1.` would be markup.
  const safe = /^!?\[/.test(written) ? escapeLineStart(text) : text;
  const hardBreak = line.endsWith("  ") ? "  " : "";
  return prefix + safe.replace(/ {2,}/g, " ") + hardBreak;
}

/** Of several passages that go in a row, the first leaves the vacancy, unless a later one opens a list item. */
function vacancyAfter({ lines, gap }: Passage, earlier: Vacancy): Vacancy {
  const prefix = prefixOf(lines[0] as string);
  const opensListItem = /[^\s>]/.test(prefix);
  return opensListItem || earlier === NO_VACANCY ? { gap: widerGap(earlier.gap, gap), prefix } : earlier;
}

/** Text that continued a list item whose first line has gone gets that line's marker. */
function filling(vacancy: Vacancy, text: string, gap: string): { text: string; gap: string } {
  const indentation = vacancy.prefix.replace(/[^>]/g, " ");
  const continuesItem = vacancy.prefix !== "" && text.startsWith(indentation);
  if (continuesItem) return { text: vacancy.prefix + text.slice(indentation.length), gap: vacancy.gap };
  return { text, gap: widerGap(vacancy.gap, gap) };
}

export function leaveOut(markdown: string, kept: KeptInMarkdown): string {
  let result = "";
  let vacancy = NO_VACANCY;
  for (const passage of passagesOf(markdown)) {
    const lines =
      passage.kind === "code" ? passage.lines : passage.lines.flatMap((line) => rewriteLine(line, kept) ?? []);
    if (lines.length === 0) {
      vacancy = vacancyAfter(passage, vacancy);
      continue;
    }
    const { text, gap } = filling(vacancy, lines.join("\n"), passage.gap);
    result += result === "" ? text : gap + text;
    vacancy = NO_VACANCY;
  }
  return result;
}

/** An export row with its Markdown rewritten, in each field that holds it. Plain text has no links to leave out. */
export function withOnlyKept(row: JsonObject, isMarkdown: MarkdownFields, kept: KeptInMarkdown): JsonObject {
  if (kept.links !== false && kept.images !== false) return row;
  // Another field may repeat one of these texts, and is then Markdown too.
  const texts = [isMarkdown.markdown && row.markdown, isMarkdown.content && row.content];
  const rewrite = (value: Json) => (typeof value === "string" && texts.includes(value) ? leaveOut(value, kept) : value);
  return Object.fromEntries(Object.entries(row).map(([name, value]) => [name, rewrite(value)]));
}
