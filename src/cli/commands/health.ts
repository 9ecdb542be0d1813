import type { Command } from "commander";
import { checkHealth, HEALTH_DEFAULTS, type SpiderHealth, writeHealthReports } from "../../app/index.ts";
import { createLog } from "../logging.ts";
import { lostPageLines } from "../loss-lines.ts";
import { type CommonFlags, jsonFlag, wholeNumber } from "../options.ts";
import { runtime } from "../runtime.ts";
import { spiderArgument } from "../standard-input.ts";
import { oneLine, plural, print, report } from "../terminal.ts";

interface HealthFlags extends CommonFlags {
  limit: number;
  minContentLength: number;
  report?: string;
  offline?: boolean;
}

function linesOf({ spider, diagnosis, findings, advice, sample, lost_much }: SpiderHealth): string[] {
  const fetched = sample.pages > 0 ? ` (${plural(sample.items, "item")} from ${plural(sample.pages, "page")})` : "";
  const details = [
    ...findings.map(({ check, message }) => `${check}: ${oneLine(message)}`),
    advice,
    ...lostPageLines(lost_much),
    lost_much.advice,
  ];
  return [`${spider}: ${diagnosis}${fetched}`, ...details.filter((line) => line !== null).map((line) => `  ${line}`)];
}

async function health(named: string | undefined, flags: HealthFlags): Promise<void> {
  const { project, limit, minContentLength, offline } = flags;
  const spider = named === undefined ? undefined : await spiderArgument(named);
  const { ok, spiders } = await checkHealth(
    runtime(),
    { spider, project, limit, minContentLength, offline },
    {
      log: createLog({ logLevel: "info" }),
      onProgress: flags.json ? undefined : (result) => print(...linesOf(result)),
    },
  );
  const reports = await writeHealthReports(spiders, { runtime: runtime(), project, file: flags.report });
  report(flags, { ok, spiders, reports }, () => [`Reports: ${reports.markdown}, ${reports.html}`]);
  if (!ok) process.exitCode = 1;
}

export function addHealth(program: Command): void {
  program
    .command("health")
    .description("compare a fresh sample with each spider's history; exit 1 on a redesign, an outage or a block")
    .argument("[spider]", "default: every active spider of the project")
    .option(
      "-l, --limit <items>",
      "how many fresh items, and as many stored pages, to fetch",
      wholeNumber(1),
      HEALTH_DEFAULTS.limit,
    )
    .option(
      "--min-content-length <characters>",
      "the shortest content that passes",
      wholeNumber(0),
      HEALTH_DEFAULTS.minContentLength,
    )
    .option("-r, --report <file>", "where to write the Markdown report; the HTML one goes beside it")
    .option("--offline", "make no request; flag spiders that are too quiet, or have only part of their sitemap")
    .option("-p, --project <name>", 'the project (default: "default")')
    .addOption(jsonFlag())
    .action(health);
}
