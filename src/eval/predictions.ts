// Reads another tool's output: for each page, ID.txt, ID.md or ID.json.
import { z } from "zod";
import { ConfigError } from "../core/errors.ts";
import { blocksOfMarkdown } from "../extract/markdown-blocks.ts";
import { writeText } from "../extract/write/text.ts";
import { parseJsonFile } from "../spider/file.ts";
import { problemsOf } from "../spider/problems.ts";
import { isRecord } from "../spider/values.ts";
import { filesByStem, type LabelledPage, readTextFile } from "./corpus.ts";
import type { Prediction } from "./score-page.ts";

const text = z.preprocess((value) => (Array.isArray(value) ? value.join(", ") : value), z.string().nullish());
const CONTENT_KEYS = ["content", "main_content", "text", "articleBody"] as const;
const DATE_KEYS = ["published_date", "publish_date", "date"] as const;
const schema = z.object(
  Object.fromEntries([...CONTENT_KEYS, ...DATE_KEYS, "markdown", "title", "author"].map((key) => [key, text])),
);

const fromMarkdown = (markdown: string) => ({ markdown, content: writeText(blocksOfMarkdown(markdown)) });

function fromJson(file: string): Prediction {
  const whole = parseJsonFile(readTextFile(file), file);
  // `scrapai extract --json` puts its fields under `article`.
  const inner =
    isRecord(whole) && ("article" in whole || "ground_truth" in whole) ? (whole.article ?? whole.ground_truth) : whole;
  const { data, error } = schema.safeParse(inner ?? { content: "" }, { reportInput: true });
  if (error) throw new ConfigError(problemsOf(error).map((problem) => ({ file, ...problem })));
  const firstOf = (keys: readonly string[]) => keys.map((key) => data[key]).find((value) => value !== undefined);
  const content = firstOf(CONTENT_KEYS);
  const { markdown, title, author } = data;
  if (content === undefined && markdown === undefined) {
    throw new ConfigError({
      file,
      problem: "it has no text",
      fix: `Give it one of: ${CONTENT_KEYS.join(", ")}, markdown.`,
    });
  }
  return {
    content: content ?? fromMarkdown(markdown ?? "").content,
    markdown: markdown ?? content ?? "",
    title,
    author,
    date: firstOf(DATE_KEYS),
  };
}

/** `missing` has the pages without a file, which score as empty text. */
export function predictionsIn(
  folder: string,
  pages: readonly LabelledPage[],
): { read(page: LabelledPage): Prediction; missing: string[] } {
  const json = filesByStem(folder, /\.json$/i);
  const markdown = filesByStem(folder, /\.(?:md|markdown)$/i);
  const plain = filesByStem(folder, /\.txt$/i);
  const missing = pages.map(({ id }) => id).filter((id) => ![json, markdown, plain].some((files) => files.has(id)));
  if (missing.length === pages.length) {
    throw new ConfigError({
      file: folder,
      problem: "it has no prediction for any page",
      fix: `Name them after the pages, like ${missing[0]}.txt, .md or .json.`,
    });
  }
  const read = ({ id }: LabelledPage): Prediction => {
    const jsonFile = json.get(id);
    const markdownFile = markdown.get(id);
    const plainFile = plain.get(id);
    const shaped = markdownFile === undefined ? undefined : readTextFile(markdownFile);
    if (plainFile !== undefined)
      return { content: readTextFile(plainFile), markdown: shaped ?? readTextFile(plainFile) };
    return jsonFile === undefined ? fromMarkdown(shaped ?? "") : fromJson(jsonFile);
  };
  return { read, missing };
}
