import type { Command } from "commander";
import {
  ConfigError,
  MAX_LIST_FILE_BYTES,
  MIN_SAMPLE_REQUESTS,
  NEW_SPIDERS_FOLDER,
  neediestFirst,
  SAMPLE_REQUESTS,
  type SiteResult,
  spiderDestination,
  type WrittenSpider,
  writeSpider,
  writeSpidersForList,
  writeSpidersForQueue,
  writeWholeFile,
} from "../../app/index.ts";
import { foundRowsLines, otherListsLines } from "../found-rows.ts";
import { briefLines } from "../item-lines.ts";
import { createLog } from "../logging.ts";
import { type CommonFlags, jsonFlag, projectFlag, repeatable, wholeNumber } from "../options.ts";
import { runtime } from "../runtime.ts";
import { parseSettings } from "../scrapy-args.ts";
import { fileArgument } from "../standard-input.ts";
import { oneLine, plural, report, table } from "../terminal.ts";

interface NewFlags extends CommonFlags {
  name?: string;
  output?: string;
  from?: string;
  fromQueue?: boolean;
  rows?: boolean;
  example?: string[];
  exampleUrl?: string[];
  requests: number;
  set?: string[];
  force?: boolean;
}

type SavedSpiderFile = Omit<WrittenSpider, "text"> & { path: string; next: string };

const percent = (share: number) => `${Math.round(share * 100)}%`;
const settingsOf = ({ set = [] }: NewFlags) => parseSettings(set, "--set");
const withLog = () => ({ log: createLog({ logLevel: "info" }) });

function spiderLines(saved: SavedSpiderFile): string[] {
  const { path, requests, choices, preview, fields, warnings, next, rows: found } = saved;
  const rows = choices.map(({ choice, confidence, basis }) => [percent(confidence), oneLine(choice), oneLine(basis)]);
  const itemLines = () => preview.flatMap((item, index) => [...briefLines(item, index + 1, fields), ""]);
  return [
    ...(found ? foundRowsLines(found) : itemLines()),
    ...table([["sure", "choice", "because"], ...rows]),
    ...warnings.map((warning) => `note: ${oneLine(warning)}`),
    ...(found ? otherListsLines(found) : []),
    "",
    `Wrote ${path} from ${plural(requests, "request")}. Next: ${next}`,
  ];
}

function rankingLines(sites: SiteResult[], next: string): string[] {
  if (sites.length === 0) return ["There is no site to write a spider for."];
  const rows = sites.map(({ url, path, confidence, doubt }) => [
    path ? percent(confidence) : "failed",
    oneLine(path ?? url),
    oneLine(doubt ?? ""),
  ]);
  const written = sites.filter(({ path }) => path).length;
  const doubtful = sites.filter(({ doubt }) => doubt).length;
  return [
    ...table([["sure", "spider", "needs a look because"], ...rows]),
    `Wrote ${written} of ${plural(sites.length, "spider")}; ${doubtful} need a look. Next: ${next}`,
  ];
}

function reportRanking(flags: NewFlags, sites: SiteResult[], next: string): void {
  report(flags, neediestFirst(sites), (ranked) => rankingLines(ranked, next));
  if (sites.some(({ path }) => path === null)) process.exitCode = 1;
}

async function forSite(url: string, flags: NewFlags): Promise<void> {
  const { output, force, rows, example, exampleUrl, requests } = flags;
  const settings = settingsOf(flags);
  const { name, path, format, next } = await spiderDestination(runtime(), {
    url,
    name: flags.name,
    output,
    force,
    rows,
  });
  const input = { url, name, format, rows, example, exampleUrl, requests, settings };
  const { name: _name, text, ...findings } = await writeSpider(runtime(), input, withLog());
  await writeWholeFile(path, [text]);
  report(flags, { name, path, ...findings, next }, spiderLines);
}

async function forList(from: string, flags: NewFlags): Promise<void> {
  const { output, force, requests } = flags;
  const list = await fileArgument(from, MAX_LIST_FILE_BYTES);
  const input = { from: list, output, force, requests, settings: settingsOf(flags) };
  const sites: SiteResult[] = [];
  for await (const { text, ...site } of writeSpidersForList(runtime(), input, withLog())) {
    if (site.path !== null && text !== null) await writeWholeFile(site.path, [text]);
    sites.push(site);
  }
  reportRanking(flags, sites, `scrapai spiders import ${output ?? NEW_SPIDERS_FOLDER}`);
}

async function forQueue(flags: NewFlags): Promise<void> {
  const { project, output, force, requests } = flags;
  const input = { project, output, force, requests, settings: settingsOf(flags) };
  const sites: SiteResult[] = [];
  for await (const site of writeSpidersForQueue(runtime(), input, withLog())) sites.push(site);
  reportRanking(flags, sites, "scrapai crawl-all");
}

async function run(url: string | undefined, flags: NewFlags): Promise<void> {
  if ([url, flags.from, flags.fromQueue].filter(Boolean).length !== 1)
    throw new ConfigError({
      problem: "new takes one of a URL, --from FILE and --from-queue",
      fix: "Give exactly one.",
    });
  if (url) return forSite(url, flags);
  if (flags.name ?? flags.example ?? flags.exampleUrl)
    throw new ConfigError({ problem: "--name and --example are for one site", fix: "Leave them out for a list." });
  if (flags.rows) throw new ConfigError({ problem: "--rows is for one page", fix: "Give its URL." });
  return flags.from ? forList(flags.from, flags) : forQueue(flags);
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
    .option("--rows", "make an item of each row of the page's table or list, and of its next pages")
    .option("--example <field=value>", "learn a field from a value that a page shows; may be repeated", repeatable)
    .option("--example-url <url>", "the page that shows it, if that is not the URL; may be repeated", repeatable)
    .option("--requests <count>", "how many to spend on the sample", wholeNumber(MIN_SAMPLE_REQUESTS), SAMPLE_REQUESTS)
    .option("-s, --set <key=value>", "a setting for the sample and the spider; may be repeated", repeatable)
    .option("-f, --force", "replace the file if it exists")
    .addOption(projectFlag())
    .addOption(jsonFlag())
    .action(run);
}
