import type { Command } from "commander";
import type { Repair, RepairOptions } from "../../app/upkeep/repair.ts";
import { changeLine, savedLine, valueText } from "../change-lines.ts";
import { createLog } from "../logging.ts";
import { type CommonFlags, jsonFlag, projectFlag, wholeNumber } from "../options.ts";
import { oneLine, plural, report } from "../terminal.ts";

const EXAMPLE_CHARS = 70;

function fieldLines(
  { key, state, fault, evidence, example }: Repair["fields"][number],
  changes: Repair["changes"],
): string[] {
  if (state === "working") return [`${key} still works.`];
  if (!evidence) return [`${key} cannot be repaired: it ${fault}.`];
  const { learned_from, checked_on, agreed } = evidence;
  const basis =
    learned_from > 0
      ? `learned from ${learned_from}, and right on ${agreed} of ${checked_on} others`
      : `right on ${agreed} of ${checked_on}`;
  const own = changes.filter((change) => change.key === key || change.key.startsWith(`${key}.`));
  const isRemoved = own.some((change) => change.key === key && change.after === null);
  const instead = key.endsWith("PLAYWRIGHT_WAIT_SELECTOR")
    ? "without it the browser waits for the network to idle: "
    : "without a selector, a fallback gives the field from the page's metadata or byline: ";
  return [
    `${key} ${fault}.`,
    ...own.map(changeLine),
    `  ${isRemoved ? instead : ""}${basis}${example === null ? "" : `, e.g. ${oneLine(valueText(example), EXAMPLE_CHARS)}`}`,
  ];
}

function ending({ spider, fields, changes, saved }: Repair): string {
  if (saved)
    return `${savedLine(saved)} "scrapai reextract ${spider}" mends what was stored meanwhile; "scrapai spiders rollback ${spider}" undoes it.`;
  if (changes.length > 0) return "Nothing was saved. Add --apply to save these changes.";
  if (fields.length === 0) return "The spider has no selectors to repair.";
  return fields.some(({ state }) => state === "unverified")
    ? "No change could be verified, so nothing was changed."
    : "Nothing needs repair.";
}

export function addRepair(program: Command): void {
  program
    .command("repair")
    .description("find new selectors after a redesign, from the values that are stored")
    .argument("<spider>", "a stored name, a file's name in spiders/, or a path")
    .option("--apply", "save the verified changes, in the spider's file too")
    .option("--pages <count>", "how many stored pages to fetch again", wholeNumber(3), 12)
    .addOption(projectFlag())
    .addOption(jsonFlag())
    .action(async (spider: string, flags: CommonFlags & RepairOptions) => {
      const { repair } = await import("../../app/upkeep/repair.ts");
      const result = await repair(spider, flags, createLog({ logLevel: "info" }));
      report(flags, result, ({ pages, fields, changes }) => [
        `Fetched ${plural(pages, "stored page")} again.`,
        ...fields.flatMap((field) => fieldLines(field, changes)),
        ending(result),
      ]);
      if (result.fields.some(({ state }) => state === "unverified" || (state === "repaired" && !result.saved)))
        process.exitCode = 1;
    });
}
