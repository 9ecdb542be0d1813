import type { Command } from "commander";
import type { LabelReport } from "../../app/upkeep/measuring/label.ts";
import { type CommonFlags, jsonFlag, projectFlag, wholeNumber } from "../options.ts";
import { plural, report, table } from "../terminal.ts";

function linesOf({ folder, drafts }: LabelReport): string[] {
  if (drafts.length === 0) return [`Every kept page is in ${folder} already.`];
  return [
    ...table(drafts.map(({ id, verdict }) => [id, verdict])),
    `Wrote ${plural(drafts.length, "draft")} to ${folder}. For each, make NAME.txt the text that NAME.html should give,`,
    'correct the fields in NAME.json, and set its "reviewed" to true.',
  ];
}

export function addLabel(program: Command): void {
  program
    .command("label")
    .description("draw varied pages from a crawl, with draft labels to correct")
    .argument("<spider>", "the spider's name")
    .argument("<folder>", "where to write; files that are there are left alone")
    .option("-n, --count <pages>", "how many to draw", wholeNumber(1), 30)
    .addOption(projectFlag())
    .addOption(jsonFlag())
    .action(async (spider: string, folder: string, flags: CommonFlags & { count: number }) => {
      const { label } = await import("../../app/upkeep/measuring/label.ts");
      report(flags, await label(spider, folder, flags), linesOf);
    });
}
