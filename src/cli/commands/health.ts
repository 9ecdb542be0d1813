import type { Command } from "commander";
import { HEALTH_DEFAULTS } from "../../app/upkeep/health/defaults.ts";
import type { HealthOptions } from "../../app/upkeep/health/health.ts";
import type { SpiderHealth } from "../../drift/health/summary.ts";
import { createLog } from "../logging.ts";
import { lostPageLines } from "../loss-lines.ts";
import { type CommonFlags, jsonFlag, wholeNumber } from "../options.ts";
import { oneLine, plural, print, report } from "../terminal.ts";

function linesOf({ spider, diagnosis, findings, advice, sample, lost_much }: SpiderHealth): string[] {
  return [
    `${spider}: ${diagnosis}${sample.pages > 0 ? ` (${plural(sample.items, "item")} from ${plural(sample.pages, "page")})` : ""}`,
    ...findings.map(({ check, message }) => `  ${check}: ${oneLine(message)}`),
    ...[advice ?? [], lostPageLines(lost_much), lost_much.advice ?? []].flat().map((line) => `  ${line}`),
  ];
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
    .action(async (spider: string | undefined, flags: CommonFlags & HealthOptions) => {
      const { health } = await import("../../app/upkeep/health/health.ts");
      const onResult = (result: SpiderHealth) => flags.json || print(...linesOf(result));
      const result = await health(spider, { ...flags, onResult }, createLog({ logLevel: "info" }));
      report(flags, result, ({ reports }) => [`Reports: ${reports.markdown}, ${reports.html}`]);
      if (!result.ok) process.exitCode = 1;
    });
}
