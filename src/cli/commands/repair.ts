import type { Command } from "commander";
import { REPAIR_PAGES, type RepairReport, repairSpider } from "../../app/index.ts";
import { changeLine, savedLine, valueText } from "../change-lines.ts";
import { createLog } from "../logging.ts";
import { type CommonFlags, jsonFlag, projectFlag, wholeNumber } from "../options.ts";
import { runtime } from "../runtime.ts";
import { spiderArgument } from "../standard-input.ts";
import { oneLine, plural, report } from "../terminal.ts";

interface RepairFlags extends CommonFlags {
  apply?: boolean;
  pages: number;
}

type RepairedField = RepairReport["fields"][number];

const EXAMPLE_CHARS = 70;

function describeEvidence({ learned_from, checked_on, agreed }: NonNullable<RepairedField["evidence"]>): string {
  const right = `right on ${agreed} of ${checked_on}`;
  return learned_from > 0 ? `learned from ${learned_from}, and ${right} others` : right;
}

/** For a selector that the repair removes. */
function describeStandIn(key: string): string {
  return key.endsWith("PLAYWRIGHT_WAIT_SELECTOR")
    ? "without it the browser waits for the network to idle: "
    : "without a selector, a fallback gives the field from the page's metadata or byline: ";
}

function fieldLines(
  { key, state, fault, evidence, example }: RepairedField,
  changes: RepairReport["changes"],
): string[] {
  if (state === "working") return [`${key} still works.`];
  if (!evidence) return [`${key} cannot be repaired: it ${fault}.`];
  const own = changes.filter((change) => change.key === key || change.key.startsWith(`${key}.`));
  const isRemoved = own.some((change) => change.key === key && change.after === null);
  const standIn = isRemoved ? describeStandIn(key) : "";
  const instance = example === null ? "" : `, e.g. ${oneLine(valueText(example), EXAMPLE_CHARS)}`;
  return [`${key} ${fault}.`, ...own.map(changeLine), `  ${standIn}${describeEvidence(evidence)}${instance}`];
}

function rowLines({ callback, pages, before, after, known, example }: RepairReport["rows"][number]): string[] {
  const counts = `${plural(before, "row")} before, and ${after} after, of which ${known} ${known === 1 ? "is" : "are"} stored`;
  const lines = example ? [`  - ${valueText(example.before)}`, `  + ${valueText(example.after)}`] : [];
  return [`${callback}, on ${plural(pages, "page")}: ${counts}.`, ...lines];
}

const changesCallback = (name: string, { changes }: RepairReport) =>
  changes.some(({ key }) => key.startsWith(`callbacks.${name}.`));

function ending(result: RepairReport): string {
  const { spider, fields, rows, changes, saved } = result;
  // Each crawl reads pages of rows again, and their kept pages may still have the old design.
  const hasNewRows = rows.some(({ callback }) => changesCallback(callback, result));
  const sequel = hasNewRows
    ? `"scrapai crawl ${spider}" brings the rows up to date`
    : `"scrapai reextract ${spider}" mends what was stored meanwhile`;
  if (saved) return `${savedLine(saved)} ${sequel}; "scrapai spiders rollback ${spider}" undoes it.`;
  if (changes.length > 0) return "Nothing was saved. Add --apply to save these changes.";
  if (fields.length === 0) return "The spider has no selectors to repair.";
  return fields.some(({ state }) => state === "unverified")
    ? "No change could be verified, so nothing was changed."
    : "Nothing needs repair.";
}

function isStillBroken({ fields, saved }: RepairReport): boolean {
  return fields.some(({ state }) => state === "unverified" || (state === "repaired" && !saved));
}

async function repair(named: string, flags: RepairFlags): Promise<void> {
  const input = { spider: await spiderArgument(named), project: flags.project, apply: flags.apply, pages: flags.pages };
  const result = await repairSpider(runtime(), input, { log: createLog({ logLevel: "info" }) });
  report(flags, result, ({ pages, fields, rows, changes }) => [
    `Fetched ${plural(pages, "stored page")} again.`,
    ...fields.flatMap((field) => fieldLines(field, changes)),
    ...rows.filter(({ callback }) => changesCallback(callback, result)).flatMap(rowLines),
    ending(result),
  ]);
  if (isStillBroken(result)) process.exitCode = 1;
}

export function addRepair(program: Command): void {
  program
    .command("repair")
    .description("find new selectors after a redesign, from the values that are stored")
    .argument("<spider>", "a stored name, a file's name in spiders/, or a path")
    .option("--apply", "save the verified changes, in the spider's file too")
    .option(
      "--pages <count>",
      "how many stored pages to fetch again",
      wholeNumber(REPAIR_PAGES.min),
      REPAIR_PAGES.default,
    )
    .addOption(projectFlag())
    .addOption(jsonFlag())
    .action(repair);
}
