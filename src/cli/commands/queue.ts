import type { Command } from "commander";
import { ConfigError, describeProblem } from "../../core/errors.ts";
import { QUEUE_STATUSES, type QueueEntry, type QueueStatus } from "../../store/site-queue.ts";
import { confirm } from "../confirm.ts";
import { type CommonFlags, choice, integer, jsonFlag, projectFlag, wholeNumber } from "../options.ts";
import { oneLine, printAside, report, table } from "../terminal.ts";

const app = () => import("../../app/spiders/queue.ts");

const DEFAULT_PRIORITY = 5;
const LISTED = 5;
const MAX_NOTE_CHARS = 80;
const MAX_WARNINGS = 20;

interface ListFlags extends CommonFlags {
  status?: QueueStatus;
  all?: boolean;
  limit?: number;
  count?: boolean;
}

function entryLines({ id, website_url, priority, custom_instruction, processing_by }: QueueEntry): string[] {
  const fields = Object.entries({
    id,
    url: website_url,
    priority,
    instruction: custom_instruction,
    "claimed by": processing_by,
  });
  return fields.flatMap(([name, value]) => (value === null ? [] : `${name}: ${oneLine(String(value))}`));
}

async function list(flags: ListFlags): Promise<void> {
  const statuses: readonly QueueStatus[] = flags.status
    ? [flags.status]
    : flags.all
      ? QUEUE_STATUSES
      : ["pending", "processing"];
  const { entries, count } = await (await app()).listSites(statuses, flags.limit ?? LISTED, flags);
  if (flags.count) return report(flags, { count }, () => [String(count)]);
  const rows = entries.map(
    ({ id, status, priority, website_url, custom_instruction, error_message, processing_by }) => [
      ...[id, status, priority, website_url, processing_by ?? ""].map((cell) => oneLine(String(cell))),
      oneLine(error_message ?? custom_instruction ?? "", MAX_NOTE_CHARS),
    ],
  );
  const more = count > entries.length ? [`… and ${count - entries.length} more; --limit shows them.`] : [];
  report(flags, entries, () =>
    count === 0
      ? ["The queue has no such entries."]
      : [...table([["id", "status", "priority", "url", "claimed by", "note"], ...rows]), ...more],
  );
}

async function cleanUp(
  flags: CommonFlags & Partial<Record<"completed" | "failed" | "all" | "force", boolean>>,
): Promise<void> {
  const statuses = (["completed", "failed"] as const).filter((status) => flags[status] || flags.all);
  if (statuses.length === 0)
    throw new ConfigError({ problem: "nothing is named to remove", fix: "Add --completed, --failed or --all." });
  const ask = async (count: number) =>
    flags.force || confirm(`Remove the ${statuses.join(" and ")} entries (${count})?`, "--force");
  const removed = await (await app()).cleanUpSites(statuses, flags, ask);
  report(flags, { removed }, () => [`Removed ${removed} from the queue.`]);
}

function addEntryCommands(queue: Command): void {
  const changes = [
    ["complete", "mark an entry as done, once its spider is written", "completeSite", "is completed"],
    ["fail", "mark an entry as failed", "failSite", "is marked as failed"],
    ["retry", "put an entry back among the pending", "retrySite", "is pending again"],
    ["remove", "remove an entry", "removeSite", "is removed"],
  ] as const;
  const [complete, fail] = changes.map(([name, description, change, ending]) =>
    queue
      .command(name)
      .description(description)
      .argument("<id>", "the entry's id", wholeNumber(1))
      .addOption(jsonFlag())
      .action(async (id: number, flags: CommonFlags) =>
        report(flags, await (await app())[change](id, flags), ({ website_url }) => [
          `Entry ${id} (${oneLine(website_url)}) ${ending}.`,
        ]),
      ),
  );
  complete
    ?.option("--spider <name>", "its spider (default: named after the host)")
    .option("--force", "do not look for the spider");
  fail?.option("-m, --message <text>", "what went wrong");
}

export function addQueue(program: Command): void {
  const queue = program.command("queue").description("keep a list of sites that wait for a spider");
  const command = (name: string, description: string) =>
    queue.command(name).description(description).addOption(projectFlag()).addOption(jsonFlag());
  command("add", "add a site")
    .argument("<url>", "the site")
    .option("-m, --message <text>", "an instruction for whoever writes its spider")
    .option("--priority <number>", "higher goes first", integer, DEFAULT_PRIORITY)
    .action(async (url: string, flags: CommonFlags & { priority: number }) =>
      report(flags, await (await app()).addSite(url, flags), ({ id, added, url }) => [
        added ? `Added ${url} with id ${id}` : `Skipped ${url}: it is in the queue already, with id ${id}`,
      ]),
    );
  command("bulk", "add the sites in a file")
    .argument("<file>", "CSV with a header, or a JSON list: url, custom_instruction, priority")
    .option("--priority <number>", "for rows without one", integer, DEFAULT_PRIORITY)
    .action(async (file: string, flags: CommonFlags & { priority: number }) => {
      const result = await (await app()).addSites(file, flags);
      for (const warning of result.warnings.slice(0, MAX_WARNINGS)) printAside(`warning: ${describeProblem(warning)}`);
      report(flags, result, ({ added, skipped }) => [`Added ${added}, skipped ${skipped}.`]);
    });
  command("list", "list the pending and claimed entries, in the order of their turn")
    .option("--status <status>", QUEUE_STATUSES.join(", "), choice(QUEUE_STATUSES))
    .option("--all", "of every status")
    .option("--limit <entries>", `how many to list (default: ${LISTED})`, wholeNumber(1))
    .option("--count", "print only their number")
    .action(list);
  command("next", "claim the first pending entry").action(async (flags: CommonFlags) =>
    report(flags, (await (await app()).claimSite(flags)) ?? null, (entry) =>
      entry ? entryLines(entry) : ["No entry is pending."],
    ),
  );
  addEntryCommands(queue);
  command("cleanup", "remove the entries that have ended")
    .option("--completed", "the completed ones")
    .option("--failed", "the failed ones")
    .option("--all", "both")
    .option("-f, --force", "do not ask")
    .action(cleanUp);
}
