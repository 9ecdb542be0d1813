import type { Command } from "commander";
import { MAX_PAGE_BYTES, MAX_SITEMAP_BYTES } from "../../app/index.ts";
import type { Trial } from "../../app/pages/saved-page.ts";
import { writeWholeFile } from "../../export/write-file.ts";
import { type CommonFlags, jsonFlag, wholeNumber } from "../options.ts";
import { runtime } from "../runtime.ts";
import { fileArgument } from "../standard-input.ts";
import { oneLine, plural, printAside, report } from "../terminal.ts";

const app = () => import("../../app/pages/saved-page.ts");

function trialLines({ extractors, published_date, author }: Trial): string[] {
  const results = extractors.flatMap((result) => {
    const lines =
      result.failure === undefined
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
    .option("--content-preview <characters>", "how much of each result to show", wholeNumber(0), 300)
    .addOption(jsonFlag())
    .action(async (file: string, flags: CommonFlags & { contentPreview: number }) =>
      report(
        flags,
        await (await app()).tryExtractors(runtime(), await fileArgument(file, MAX_PAGE_BYTES), flags.contentPreview),
        trialLines,
      ),
    );
}

export function addExtractUrls(program: Command): void {
  program
    .command("extract-urls")
    .description("list the links in a saved page, sitemap or feed")
    .requiredOption("--file <file>", "the file, or - for standard input")
    .option("-o, --output <file>", "write the list here")
    .addOption(jsonFlag())
    .action(async ({ file, output = "-", json }: CommonFlags & { file: string; output?: string }) => {
      const urls = await (await app()).extractUrls(runtime(), await fileArgument(file, MAX_SITEMAP_BYTES));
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
