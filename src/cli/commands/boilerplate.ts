import type { Command } from "commander";
import { type BoilerplateReport, findBoilerplate } from "../../app/index.ts";
import { savedLine, valueText } from "../change-lines.ts";
import { type CommonFlags, jsonFlag, projectFlag } from "../options.ts";
import { runtime } from "../runtime.ts";
import { spiderArgument } from "../standard-input.ts";
import { oneLine, report } from "../terminal.ts";

function ending({ spider, found, regions, saved }: BoilerplateReport, apply: boolean): string {
  if (saved) return `${savedLine(saved)} "scrapai reextract ${spider}" cleans the stored items.`;
  if (apply) return "The spider has these already.";
  const settings = [regions.length > 0 && "REMOVE_SELECTORS", found.length > 0 && "SITE_BOILERPLATE"];
  return `Add --apply to save these in ${settings.filter(Boolean).join(" and ")}.`;
}

function linesOf(result: BoilerplateReport, apply: boolean): string[] {
  const { pages: articles, found, regions } = result;
  if (found.length + regions.length === 0) return [`Nothing repeats in the same place in ${articles} articles.`];
  const place = (at: string) => (at === "anywhere" ? "within" : `at the ${at}`);
  return [
    ...regions.map(({ pages, kind, selector }) => `${pages} of ${articles} articles, ${kind}: ${oneLine(selector)}`),
    ...found.map(({ pages, at, text }) => `${pages} of ${articles} articles, ${place(at)}: ${valueText(text)}`),
    ending(result, apply),
  ];
}

async function boilerplate(named: string, flags: CommonFlags & { apply?: boolean }): Promise<void> {
  const { project, apply = false } = flags;
  const result = await findBoilerplate(runtime(), { spider: await spiderArgument(named), project, apply });
  report(flags, result, () => linesOf(result, apply));
}

export function addBoilerplate(program: Command): void {
  program
    .command("boilerplate")
    .description("find the text and the navigation that a site repeats in its articles, in the kept pages")
    .argument("<spider>", "a stored name, a file's name in spiders/, or a path")
    .option("--apply", "save it in the spider, which then leaves it out")
    .addOption(projectFlag())
    .addOption(jsonFlag())
    .action(boilerplate);
}
