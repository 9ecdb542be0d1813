import { realpath } from "node:fs/promises";
import type { Command } from "commander";
import {
  ConfigError,
  checkExtractOptions,
  describeLoss,
  type Extraction,
  explanationPage,
  extractPage,
  extractUrl,
  FOCUSES,
  isGarbled,
  LIKELIEST_CHARSET,
  leftOutOf,
  lostMuch,
  MAX_PAGE_BYTES,
  readInputFile,
  ScrapaiError,
  whyNoArticle,
  writeWholeFile,
} from "../../app/index.ts";
import type { Article } from "../../core/article.ts";
import { createLog } from "../logging.ts";
import { choice, jsonFlag } from "../options.ts";
import { recordLines } from "../record-lines.ts";
import { runtime } from "../runtime.ts";
import { fileArgument } from "../standard-input.ts";
import { oneLine, print, printAside, printJson } from "../terminal.ts";

const FORMATS = ["text", "markdown", "json"] as const;

interface Flags {
  order?: string;
  focus?: (typeof FOCUSES)[number];
  url?: string;
  format: (typeof FORMATS)[number];
  json?: boolean;
  explain?: string;
  defaultCharset?: string;
  links: boolean;
  images: boolean;
}

async function extractFrom(source: string, flags: Flags): Promise<Extraction> {
  const { order, focus, url, explain, links, images, defaultCharset } = flags;
  const settings = { INCLUDE_LINKS: links, INCLUDE_IMAGES: images, DEFAULT_CHARSET: defaultCharset };
  const options = { order, focus, settings, explain: explain !== undefined };
  if (/^https?:\/\//i.test(source))
    return extractUrl(runtime(), { url: source, ...options }, { log: createLog({ logLevel: "info" }) });
  // A bad flag must be reported before standard input is waited for.
  await checkExtractOptions(runtime(), options);
  const file = await fileArgument(source, MAX_PAGE_BYTES);
  const html = typeof file === "string" ? readInputFile(file, MAX_PAGE_BYTES) : file.bytes;
  return extractPage(runtime(), { html, url, ...options });
}

/** `extract --explain PAGE`, with no other source, prints the marked page. */
async function printExplanation(source: string, flags: Flags): Promise<void> {
  print(await explanationPage(source, await extractFrom(source, flags)));
}

async function saveExplanation(file: string, source: string, extraction: Extraction): Promise<void> {
  const [target, read] = await Promise.all([file, source].map((path) => realpath(path).catch(() => undefined)));
  if (target !== undefined && target === read)
    throw new ConfigError({ key: "--explain", problem: `${file} is the page that is read`, fix: "Name another file." });
  await writeWholeFile(file, [await explanationPage(source, extraction)]);
  printAside(`Wrote ${file}`);
}

function warnOfLoss(article: Article): void {
  const leftOut = leftOutOf(article);
  if (!leftOut || !lostMuch(leftOut)) return;
  const fix = '"--explain FILE.html" shows what, and "--focus all" keeps it.';
  printAside(`warning: the article seems to lack ${describeLoss(leftOut.body)}. ${fix}`);
}

function warnOfCharset({ title, content }: Article): void {
  if (!isGarbled([title, content])) return;
  const fix = `If the page declares no charset, name it, as in "--default-charset ${LIKELIEST_CHARSET}".`;
  printAside(`warning: the text holds replacement characters (U+FFFD). ${fix}`);
}

function printText(article: Article, flags: Flags): void {
  print(flags.format === "markdown" ? article.markdown : article.content);
  warnOfCharset(article);
  warnOfLoss(article);
}

/** Where there is an article, standard output is its alone, since scripts read it. */
function printRecord({ article, record, record_error }: Extraction): void {
  if (record_error) printAside(`warning: the page's record could not be read: ${oneLine(record_error)}`);
  if (!record) return;
  if (!article) printAside("No article was found, but the page has a record.");
  (article ? printAside : print)(...recordLines(record));
}

async function run(source: string, flags: Flags): Promise<void> {
  const extraction = await extractFrom(source, flags);
  const { marked: _marked, ...printed } = extraction;
  const { article, record } = extraction;
  if (flags.explain !== undefined) await saveExplanation(flags.explain, source, extraction);
  const asJson = flags.json || flags.format === "json";
  if (!asJson && article) printText(article, flags);
  if (!asJson) printRecord(extraction);
  const hasFailed = extraction.attempts.some(({ outcome }) => outcome === "failed");
  if (article || (record && !hasFailed)) return asJson ? printJson(printed) : undefined;
  const { code, message } = await whyNoArticle(extraction);
  const error = new ScrapaiError(code, `${source}: no article was found. ${message}`);
  if (!asJson) throw error;
  printJson({ ...printed, error: { code, message: error.message } });
  process.exitCode = 1;
}

export function addExtract(program: Command): void {
  program
    .command("extract")
    .description("print the article in one page, and its product, recipe, thread, job or event, without a spider")
    .argument("[source]", "a file, a URL, or - for standard input")
    .option("--order <names>", "extractors to try, separated by commas")
    .option("--focus <focus>", FOCUSES.join(", "), choice(FOCUSES))
    .option("--format <format>", FORMATS.join(", "), choice(FORMATS), "text")
    .option("--url <url>", "the address of a page that is read from a file")
    .option("--default-charset <name>", "the charset of a page that declares none (default: UTF-8)")
    .option("--no-links", "leave links out of Markdown, and keep their text")
    .option("--no-images", "leave images out of Markdown")
    .option(
      "--explain <file.html>",
      "also write the page with what was kept and left out marked; with no source, read this file and print that",
    )
    .addOption(jsonFlag())
    .action((source: string | undefined, flags: Flags, command: Command) => {
      if (source !== undefined) return run(source, flags);
      if (flags.explain !== undefined) return printExplanation(flags.explain, flags);
      return command.error("error: missing required argument 'source'", { code: "commander.missingArgument" });
    });
}
