import type { Command } from "commander";
import type { Reextraction } from "../../app/upkeep/reextract.ts";
import { valueText } from "../change-lines.ts";
import { catchInterrupts } from "../interrupt.ts";
import { type CommonFlags, jsonFlag, projectFlag } from "../options.ts";
import { oneLine, plural, report, table } from "../terminal.ts";

const MAX_DETAIL_CHARS = 200;

function linesOf(result: Reextraction): string[] {
  const { spider, dry_run, interrupted, pages, gained, lost, changed, unchanged, rejected, needs_fetch } = result;
  const fields = Object.entries(result.fields);
  const notes: [applies: boolean, note: string][] = [
    [lost > 0, "A lost item is one whose page now gives nothing. It stays as it was."],
    [
      needs_fetch > 0,
      `${plural(needs_fetch, "item")} would need a browser, a model or an AJAX call. Crawl with --reset-deltafetch for those.`,
    ],
    [interrupted, "It was interrupted. Run it again for the rest."],
    [dry_run, "Nothing was saved. Run it without --dry-run to save."],
  ];
  return [
    `${spider}, ${plural(pages, "kept page")}: ${gained} gained, ${lost} lost, ${changed} changed, ${unchanged} unchanged, ${rejected} still without an item`,
    ...result.examples.map(({ fate, url, detail }) => `  ${fate} ${url}: ${oneLine(detail, MAX_DETAIL_CHARS)}`),
    ...(fields.length > 0
      ? table(
          [
            ["field", "gained", "lost", "changed"],
            ...fields.map(([name, counts]) => [
              oneLine(name),
              ...[counts.gained, counts.lost, counts.changed].map(String),
            ]),
          ],
          (column) => column > 0,
        )
      : []),
    ...fields.flatMap(([name, { example }]) => [
      `${oneLine(name)}, e.g. ${example.url}`,
      `  - ${valueText(example.before)}`,
      `  + ${valueText(example.after)}`,
    ]),
    ...notes.filter(([applies]) => applies).map(([, note]) => note),
  ];
}

export function addReextract(program: Command): void {
  program
    .command("reextract")
    .description("apply the spider as it is now to its kept pages, with no request")
    .argument("<spider>", "a stored name, a file's name in spiders/, or a path")
    .option("--dry-run", "only show what would be gained, lost and changed")
    .addOption(projectFlag())
    .addOption(jsonFlag())
    .action(async (spider: string, flags: CommonFlags & { dryRun?: boolean }) => {
      const { reextract } = await import("../../app/upkeep/reextract.ts");
      const { signal, release } = catchInterrupts(() => {});
      report(flags, await reextract(spider, { ...flags, signal }).finally(release), linesOf);
    });
}
