// Reads a folder of labelled pages, in either layout. docs/measuring.md describes both.
import { statSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { z } from "zod";
import { ConfigError } from "../core/errors.ts";
import { namesIn, readInputFile } from "../core/input.ts";
import { MAX_PAGE_BYTES } from "../core/limits.ts";
import { decodeHtml } from "../html/decode.ts";
import { decodeUserFile, parseJsonFile } from "../spider/file.ts";
import { problemsOf } from "../spider/problems.ts";
import { flag, listOf } from "../spider/values.ts";

const postSchema = z.object({ text: z.string(), date: z.string().nullish(), user: z.string().nullish() });

/** A key that is absent is not labelled; `null` says that the page has none. */
const labelSchema = z.object({
  title: z.string().nullish(),
  author: z.preprocess((value) => (Array.isArray(value) ? value.join(", ") : value), z.string().nullish()),
  publish_date: z.string().nullish(),
  main_content: z.string().nullish(),
  with: listOf(z.string()).nullish(),
  without: listOf(z.string()).nullish(),
  fields: z.record(z.string(), z.json()).nullish(),
  posts: z.array(postSchema).nullish(),
});

const fileSchema = z.object({
  url: z.string().nullish(),
  reviewed: flag.optional(),
  ground_truth: labelSchema,
  _internal: z.object({ page_type: z.object({ primary: z.string().nullish() }).nullish() }).nullish(),
});

export type LabelledPost = z.output<typeof postSchema>;
export type Label = z.output<typeof labelSchema>;

export interface LabelledPage {
  id: string;
  url: string | null;
  /** Pages of one site stay together in cross-validation. */
  site: string;
  pageType: string | null;
  isDraft: boolean;
  label: Label;
  htmlFile: string;
}

const HTML_FILE = /\.html?(?:\.gz)?$/i;
/** Under these, a site's name has three parts: `example.co.uk`. */
const SECOND_LEVEL = /^(?:co|com|org|net|gov|ac|edu|or|ne)$/;

function siteOf(url: string | null): string | undefined {
  const parts = URL.parse(url ?? "")?.hostname.split(".");
  return parts?.slice(SECOND_LEVEL.test(parts.at(-2) ?? "") ? -3 : -2).join(".");
}

/** The files in a folder whose names end in `ending`, by the rest of the name. */
export function filesByStem(folder: string, ending: RegExp): Map<string, string> {
  const names = namesIn(folder).filter((name) => ending.test(name) && !name.startsWith("."));
  return new Map(names.map((name) => [name.replace(ending, ""), join(folder, name)]));
}

export function readTextFile(file: string): string {
  return decodeUserFile(readInputFile(file, MAX_PAGE_BYTES), file).replace(/\r\n?/g, "\n");
}

function readLabelFile(file: string): z.output<typeof fileSchema> {
  const result = fileSchema.safeParse(parseJsonFile(readTextFile(file), file), { reportInput: true });
  if (result.success) return result.data;
  throw new ConfigError(problemsOf(result.error).map((problem) => ({ file, ...problem })));
}

function labelledPage(
  id: string,
  htmlFile: string,
  labelFile: string | undefined,
  textFile: string | undefined,
): LabelledPage {
  const {
    url = null,
    reviewed,
    ground_truth = {},
    _internal,
  } = labelFile === undefined ? {} : readLabelFile(labelFile);
  const label: Label =
    textFile === undefined ? ground_truth : { ...ground_truth, main_content: readTextFile(textFile) };
  return {
    id,
    url,
    site: siteOf(url) ?? id,
    pageType: _internal?.page_type?.primary ?? null,
    isDraft: reviewed === false,
    label,
    htmlFile,
  };
}

/** `unlabelled` has the pages without a label, which are left out. */
export function readCorpus(folder: string): { pages: LabelledPage[]; unlabelled: string[] } {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new ConfigError({ file: folder, problem: "no such folder", fix: "Name a folder of labelled pages." });
  }
  const isNested = namesIn(folder).includes("ground-truth");
  const htmlFolder = isNested ? join(folder, "html") : folder;
  const html = filesByStem(htmlFolder, HTML_FILE);
  const labels = filesByStem(isNested ? join(folder, "ground-truth") : folder, /\.json$/i);
  const texts = isNested ? new Map<string, string>() : filesByStem(folder, /\.txt$/i);
  const orphan = isNested ? [...labels].find(([id]) => !html.has(id)) : undefined;
  if (orphan)
    throw new ConfigError({
      file: orphan[1],
      problem: "its page is missing",
      fix: `Add ${join(htmlFolder, orphan[0])}.html, or remove the label.`,
    });
  const isLabelled = (id: string) => labels.has(id) || texts.has(id);
  const pages = [...html]
    .filter(([id]) => isLabelled(id))
    .map(([id, file]) => labelledPage(id, file, labels.get(id), texts.get(id)));
  if (pages.length === 0) {
    const fix = "Put NAME.txt beside each NAME.html, or use html/ID.html.gz with ground-truth/ID.json.";
    throw new ConfigError({ file: folder, problem: "it holds no labelled page", fix });
  }
  return { pages, unlabelled: [...html].filter(([id]) => !isLabelled(id)).map(([, file]) => file) };
}

export function readHtml({ htmlFile }: LabelledPage): string {
  const bytes = readInputFile(htmlFile, MAX_PAGE_BYTES);
  if (!/\.gz$/i.test(htmlFile)) return decodeHtml(bytes);
  try {
    return decodeHtml(gunzipSync(bytes, { maxOutputLength: MAX_PAGE_BYTES }));
  } catch {
    throw new ConfigError({
      file: htmlFile,
      problem: `it is not gzip of at most ${MAX_PAGE_BYTES / 2 ** 20} MiB`,
      fix: "If it is plain HTML, drop the .gz.",
    });
  }
}
