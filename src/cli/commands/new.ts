import type { Command } from "commander";
import type { SiteResult } from "../../app/spiders/new/many.ts";
import type { NewOptions, NewSpider } from "../../app/spiders/new/new.ts";
import { ConfigError } from "../../core/errors.ts";
import { briefLines } from "../item-lines.ts";
import { createLog } from "../logging.ts";
import { type CommonFlags, jsonFlag, projectFlag, repeatable, wholeNumber } from "../options.ts";
import { parseSettings } from "../scrapy-args.ts";
import { oneLine, plural, report, table } from "../terminal.ts";

function linesOf({ path, requests, choices, preview, warnings, next }: NewSpider, examples: string[]): string[] {
  const rows = choices.map(({ choice, confidence, basis }) => [
    `${Math.round(confidence * 100)}%`,
    oneLine(choice),
    oneLine(basis),
  ]);
  return [
    ...preview.flatMap((item, index) => [
      ...briefLines(
        item,
        index + 1,
        examples.map((example) => example.replace(/=.*/s, "").trim()),
      ),
      "",
    ]),
    ...table([["sure", "choice", "because"], ...rows]),
    ...warnings.map((warning) => `note: ${warning}`),
    "",
    `Wrote ${path} from ${requests} requests. Next: ${next}`,
  ];
}

function rankingLines(results: SiteResult[], next: string): string[] {
  if (results.length === 0) return ["There is no site to write a spider for."];
  const rows = results.map(({ url, path, confidence, doubt }) => [
    path ? `${Math.round(confidence * 100)}%` : "failed",
    oneLine(path ?? url),
    oneLine(doubt ?? ""),
  ]);
  const [written, doubtful] = [results.filter(({ path }) => path).length, results.filter(({ doubt }) => doubt).length];
  return [
    ...table([["sure", "spider", "needs a look because"], ...rows]),
    `Wrote ${written} of ${plural(results.length, "spider")}; ${doubtful} need a look. Next: ${next}`,
  ];
}

async function run(
  url: string | undefined,
  flags: CommonFlags & NewOptions & { set?: string[]; from?: string; fromQueue?: boolean },
): Promise<void> {
  const [options, log] = [
    { ...flags, settings: parseSettings(flags.set ?? [], "--set") },
    createLog({ logLevel: "info" }),
  ];
  if ([url, flags.from, flags.fromQueue].filter(Boolean).length !== 1)
    throw new ConfigError({
      problem: "new takes one of a URL, --from FILE and --from-queue",
      fix: "Give exactly one.",
    });
  if (url)
    return report(
      flags,
      await (await import("../../app/spiders/new/new.ts")).writeSpider(url, options, log),
      (result) => linesOf(result, flags.example ?? []),
    );
  if (flags.name ?? flags.example ?? flags.exampleUrl)
    throw new ConfigError({ problem: "--name and --example are for one site", fix: "Leave them out for a list." });
  const { writeForList, writeForQueue } = await import("../../app/spiders/new/many.ts");
  const results = await (flags.from ? writeForList(flags.from, options, log) : writeForQueue(options, log));
  report(flags, results, () =>
    rankingLines(results, flags.from ? `scrapai spiders import ${flags.output ?? "spiders"}` : "scrapai crawl-all"),
  );
  if (results.some(({ path }) => path === null)) process.exitCode = 1;
}

export function addNew(program: Command): void {
  program
    .command("new")
    .description("write a spider file from a small sample of a site")
    .argument("[url]", "the site, a folder of it, or a page that shows the examples")
    .option("--name <name>", "the spider's name (default: after the host)")
    .option("-o, --output <file>", "a .yaml or .json file (default: spiders/NAME.yaml)")
    .option("--from <file>", "write one for each site in a .txt, .csv or .json list; --output is then a folder")
    .option("--from-queue", "write and import one for each pending entry of the queue")
    .option("--example <field=value>", "learn a field from a value that a page shows; may be repeated", repeatable)
    .option("--example-url <url>", "the page that shows it, if that is not the URL; may be repeated", repeatable)
    .option("--requests <count>", "how many to spend on the sample", wholeNumber(5), 60)
    .option("-s, --set <key=value>", "a setting for the sample and the spider; may be repeated", repeatable)
    .option("-f, --force", "replace the file if it exists")
    .addOption(projectFlag())
    .addOption(jsonFlag())
    .action(run);
}
