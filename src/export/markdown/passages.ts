// Reads stored Markdown into the runs of lines that are cut or rewritten alike.
import { withoutImages } from "./links.ts";

export interface PassageHeading {
  level: number;
  text: string;
}

export interface Passage {
  /** A `label` announces what follows it: a term, or a heading. */
  kind: "prose" | "code" | "table" | "label" | "images";
  lines: string[];
  /** The line ends and blank lines before it. */
  gap: string;
  /** Set when the passage is a heading that is in no list or quotation. */
  heading?: PassageHeading;
}

/** The marks of the quotations and list items that a line is in. */
export const LINE_PREFIX = /^(?:[\s>]|(?:[-*+]|\d+[.)])\s)*/;
const FENCE = /^(?:`{3,}(?!.*`)|~{3,}(?!.*~)|\$\$(?=\s*$))/;
const HEADING = /^(#{1,6})\s+(.*)/;
/** A line that is all bold or all code. */
const TERM = /^(?:\*\*(?:(?!\*\* ).)+\*\*|`[^`]+`)$/;
const TABLE_RULE = /^[\s>]*\|?(?:\s*:?-+:?\s*\|)+/;

const withoutPrefix = (line: string) => line.replace(LINE_PREFIX, "");
export const isBlank = (line: string) => /^[\s>]*$/.test(line);

export function isOnlyImages(text: string): boolean {
  return text.includes("![") && withoutPrefix(withoutImages(text)) === "";
}

/** Whether the line closes the code block that `opening` began. */
export function closesFence(line: string, opening: string): boolean {
  const fence = FENCE.exec(withoutPrefix(opening))?.[0] ?? "";
  const bare = line.replace(/^[\s>]*/, "").trimEnd();
  return bare.startsWith(fence) && bare.replaceAll(fence.charAt(0), "") === "";
}

function kindOf(line: string, next = ""): Passage["kind"] {
  const text = withoutPrefix(line).trimEnd();
  if (FENCE.test(text)) return "code";
  if (text.includes("|") && TABLE_RULE.test(next)) return "table";
  if (HEADING.test(text) || TERM.test(text)) return "label";
  return isOnlyImages(text) ? "images" : "prose";
}

/** The index after the last line of the passage that begins at `start`. */
function endOf(kind: Passage["kind"], lines: string[], start: number): number {
  const firstAfterStart = (isWanted: (line: string, next: string | undefined) => boolean) => {
    let at = start + 1;
    while (at < lines.length && !isWanted(lines[at] as string, lines[at + 1])) at++;
    return at;
  };
  switch (kind) {
    case "code": {
      const closingFence = firstAfterStart((line) => closesFence(line, lines[start] as string));
      return Math.min(closingFence + 1, lines.length);
    }
    case "table":
      return firstAfterStart((line) => !line.includes("|"));
    case "prose":
      return firstAfterStart((line, next) => isBlank(line) || kindOf(line, next) !== "prose");
    default:
      return start + 1;
  }
}

export function passagesOf(markdown: string): Passage[] {
  const lines = markdown.split("\n");
  const passages: Passage[] = [];
  let gap = "\n";
  for (let start = 0; start < lines.length; ) {
    const line = lines[start] as string;
    if (isBlank(line)) {
      // Several blank lines in a row mean no more than one.
      gap = `\n${line.trimEnd()}\n`;
      start++;
      continue;
    }
    const kind = kindOf(line, lines[start + 1]);
    const end = endOf(kind, lines, start);
    const [, marks, text = ""] = HEADING.exec(line) ?? [];
    const heading = kind === "label" && marks ? { heading: { level: marks.length, text } } : {};
    passages.push({ kind, lines: lines.slice(start, end), gap, ...heading });
    gap = "\n";
    start = end;
  }
  return passages;
}
