import type { Command } from "commander";
import type { BoilerplateReport } from "../../app/upkeep/boilerplate.ts";
import { savedLine, valueText } from "../change-lines.ts";
import { type CommonFlags, jsonFlag, projectFlag } from "../options.ts";
import { oneLine, report } from "../terminal.ts";

function linesOf({ spider, pages, found, regions, saved }: BoilerplateReport, apply: boolean | undefined): string[] {
  if (found.length + regions.length === 0) return [`Nothing repeats in the same place in ${pages} articles.`];
  const settings = [regions.length > 0 && "REMOVE_SELECTORS", found.length > 0 && "SITE_BOILERPLATE"];
  const ending = saved
    ? `${savedLine(saved)} "scrapai reextract ${spider}" cleans the stored items.`
    : apply
      ? "The spider has these already."
      : `Add --apply to save these in ${settings.filter(Boolean).join(" and ")}.`;
  return [
    ...regions.map((region) => `${region.pages} of ${pages} articles, ${region.kind}: ${oneLine(region.selector)}`),
    ...found.map(
      (entry) =>
        `${entry.pages} of ${pages} articles, ${entry.at === "anywhere" ? "within" : `at the ${entry.at}`}: ${valueText(entry.text)}`,
    ),
    ending,
  ];
}

export function addBoilerplate(program: Command): void {
  program
    .command("boilerplate")
    .description("find the text and the navigation that a site repeats in its articles, in the kept pages")
    .argument("<spider>", "a stored name, a file's name in spiders/, or a path")
    .option("--apply", "save it in the spider, which then leaves it out")
    .addOption(projectFlag())
    .addOption(jsonFlag())
    .action(async (spider: string, flags: CommonFlags & { apply?: boolean }) => {
      const { findBoilerplate } = await import("../../app/upkeep/boilerplate.ts");
      report(flags, await findBoilerplate(spider, flags), (result) => linesOf(result, flags.apply));
    });
}
