import type { Command } from "commander";
import {
  compareExtractors,
  type ExtractorComparison,
  listLinks,
  MAX_PAGE_BYTES,
  MAX_SITEMAP_BYTES,
  PAGE_DEFAULTS,
  writeWholeFile,
} from "../../app/index.ts";
import { type CommonFlags, jsonFlag, wholeNumber } from "../options.ts";
import { runtime } from "../runtime.ts";
import { fileArgument } from "../standard-input.ts";
import { oneLine, plural, printAside, report } from "../terminal.ts";

function trialLines({ extractors, published_date, author }: ExtractorComparison): string[] {
  const results = extractors.flatMap((result) => {
    const lines =
      "title" in result
        ? [`title: ${result.title}`, `length: ${plural(result.length, "character")}`, `preview: ${result.preview}`]
        : [`no article: ${result.failure}`];
    return [result.extractor, ...lines.map((line) => `  ${oneLine(line)}`)];
  });
  return [...results, `date: ${published_date ?? "none"}`, `author: ${oneLine(author ?? "none")}`];
}

export function addTry(program: Command): void {
  program
    .command("try")
    .description("compare what the generic extractors find in a saved page")
    .argument("<file>", "an HTML file, or - for standard input")
    .option(
      "--content-preview <characters>",
      "how much of each result to show",
      wholeNumber(0),
      PAGE_DEFAULTS.contentPreview,
    )
    .addOption(jsonFlag())
    .action(async (path: string, flags: CommonFlags & { contentPreview: number }) => {
      const file = await fileArgument(path, MAX_PAGE_BYTES);
      report(flags, await compareExtractors(runtime(), { file, contentPreview: flags.contentPreview }), trialLines);
    });
}

export function addExtractUrls(program: Command): void {
  program
    .command("extract-urls")
    .description("list the links in a saved page, sitemap or feed")
    .requiredOption("--file <file>", "the file, or - for standard input")
    .option("-o, --output <file>", "write the list here")
    .addOption(jsonFlag())
    .action(async ({ file, output = "-", json }: CommonFlags & { file: string; output?: string }) => {
      const urls = await listLinks(runtime(), { file: await fileArgument(file, MAX_SITEMAP_BYTES) });
      if (output === "-")
        return urls.length > 0 || json
          ? report({ json }, urls, () => [urls.join("\n")])
          : printAside("It has no links.");
      await writeWholeFile(output, [urls.map((url) => `${url}\n`).join("")]);
      report({ json }, { count: urls.length, path: output }, () => [
        `Wrote ${plural(urls.length, "URL")} to ${output}`,
      ]);
    });
}
