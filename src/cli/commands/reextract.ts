import type { Command } from "commander";
import { type Reextraction, reextractItems } from "../../app/index.ts";
import { valueText } from "../change-lines.ts";
import { catchInterrupts } from "../interrupt.ts";
import { createLog } from "../logging.ts";
import { type CommonFlags, jsonFlag, projectFlag } from "../options.ts";
import { runtime } from "../runtime.ts";
import { spiderArgument } from "../standard-input.ts";
import { oneLine, plural, report, table } from "../terminal.ts";

const MAX_DETAIL_CHARS = 200;

/** A table of the fields that changed, and then an example of each. */
function fieldLines(result: Reextraction): string[] {
  const fields = Object.entries(result.fields);
  if (fields.length === 0) return [];
  const rows = fields.map(([name, { gained, lost, changed }]) => [
    oneLine(name),
    ...[gained, lost, changed].map(String),
  ]);
  const examples = fields.flatMap(([name, { example }]) => [
    `${oneLine(name)}, e.g. ${example.url}`,
    `  - ${valueText(example.before)}`,
    `  + ${valueText(example.after)}`,
  ]);
  return [...table([["field", "gained", "lost", "changed"], ...rows], (column) => column > 0), ...examples];
}

function* notes(result: Reextraction): Generator<string> {
  const { lost, rekeyed, row_faults, needs_fetch, plugin_errors, interrupted, dry_run } = result;
  for (const { reason, pages, url, message } of row_faults)
    yield `${reason} on ${plural(pages, "page")}, e.g. ${url}: ${oneLine(message)}`;
  if (rekeyed > 0) yield `The key of ${plural(rekeyed, "row")} is another now. Their ids stay.`;
  if (lost > 0) yield "A lost item is one that its page no longer gives. It stays as it was.";
  if (needs_fetch > 0)
    yield `${plural(needs_fetch, "item")} would need a browser, a model or an AJAX call. Crawl with --reset-deltafetch for those.`;
  if (plugin_errors > 0) yield `A plugin failed on ${plural(plugin_errors, "page")}. Mend it, and run this again.`;
  if (interrupted) yield "It was interrupted. Run it again for the rest.";
  if (dry_run) yield "Nothing was saved. Run it without --dry-run to save.";
}

function linesOf(result: Reextraction): string[] {
  const { spider, pages, gained, lost, changed, unchanged, rejected } = result;
  return [
    `${spider}, ${plural(pages, "kept page")}: ${gained} gained, ${lost} lost, ${changed} changed, ${unchanged} unchanged, ${rejected} still without an item`,
    ...result.examples.map(({ fate, url, detail }) => `  ${fate} ${url}: ${oneLine(detail, MAX_DETAIL_CHARS)}`),
    ...fieldLines(result),
    ...notes(result),
  ];
}

async function reextract(named: string, flags: CommonFlags & { dryRun?: boolean }): Promise<void> {
  const input = { spider: await spiderArgument(named), project: flags.project, dryRun: flags.dryRun };
  const { signal, release } = catchInterrupts(() => {});
  const log = createLog({ logLevel: "info" });
  report(flags, await reextractItems(runtime(), input, { signal, log }).finally(release), linesOf);
}

export function addReextract(program: Command): void {
  program
    .command("reextract")
    .description("apply the spider as it is now to its kept pages, with no request")
    .argument("<spider>", "a stored name, a file's name in spiders/, or a path")
    .option("--dry-run", "only show what would be gained, lost and changed")
    .addOption(projectFlag())
    .addOption(jsonFlag())
    .action(reextract);
}
