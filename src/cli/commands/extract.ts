import type { Command } from "commander";
import type { Extraction, ExtractOptions } from "../../app/extract.ts";
import { ScrapaiError } from "../../core/errors.ts";
import { FOCUSES } from "../../core/extractor-names.ts";
import { MAX_PAGE_BYTES } from "../../core/limits.ts";
import { createLog } from "../logging.ts";
import { choice, jsonFlag } from "../options.ts";
import { print, printJson } from "../terminal.ts";

const FORMATS = ["text", "markdown", "json"] as const;

interface Flags extends ExtractOptions {
  format: (typeof FORMATS)[number];
  json?: boolean;
}

async function extractFrom(source: string, flags: Flags): Promise<Extraction> {
  const [{ extract, extractUrl, spiderForPage }, { readInput }] = await Promise.all([
    import("../../app/extract.ts"),
    import("../../core/input.ts"),
  ]);
  if (/^https?:\/\//i.test(source)) return extractUrl(source, flags, createLog({ logLevel: "info" }));
  // A bad flag must be reported before standard input is waited for.
  spiderForPage(flags);
  return extract(await readInput(source, MAX_PAGE_BYTES), flags);
}

async function run(source: string, flags: Flags): Promise<void> {
  const { article, attempts } = await extractFrom(source, flags);
  const asJson = flags.json || flags.format === "json";
  if (article)
    return asJson
      ? printJson({ article, attempts })
      : print(flags.format === "markdown" ? article.markdown : article.content);
  const { code, message } = (await import("../../extract/chain.ts")).whyNoArticle(attempts);
  const error = new ScrapaiError(code, `${source}: no article was found. ${message}`);
  if (!asJson) throw error;
  printJson({ article, attempts, error: { code, message: error.message } });
  process.exitCode = 1;
}

export function addExtract(program: Command): void {
  program
    .command("extract")
    .description("print the article in one page, without a spider")
    .argument("<source>", "a file, a URL, or - for standard input")
    .option("--order <names>", "extractors to try, separated by commas")
    .option("--focus <focus>", FOCUSES.join(", "), choice(FOCUSES))
    .option("--format <format>", FORMATS.join(", "), choice(FORMATS), "text")
    .option("--url <url>", "the address of a page that is read from a file")
    .addOption(jsonFlag())
    .action(run);
}
