import type { Command } from "commander";
import {
  addSite,
  addSites,
  ConfigError,
  claimSite,
  cleanUpSites,
  completeSite,
  DEFAULT_QUEUE_LIMIT,
  DEFAULT_QUEUE_PRIORITY,
  describeProblem,
  ENDED_QUEUE_STATUSES,
  failSite,
  listSites,
  MAX_LIST_FILE_BYTES,
  OPEN_QUEUE_STATUSES,
  QUEUE_STATUSES,
  type QueueEntry,
  type QueueStatus,
  removeSite,
  retrySite,
} from "../../app/index.ts";
import { confirm } from "../confirm.ts";
import { type CommonFlags, choice, integer, jsonFlag, projectFlag, wholeNumber } from "../options.ts";
import { runtime } from "../runtime.ts";
import { fileArgument } from "../standard-input.ts";
import { oneLine, printAside, report, table } from "../terminal.ts";

const MAX_NOTE_CHARS = 80;
const MAX_WARNINGS = 20;

interface AddFlags extends CommonFlags {
  message?: string;
  priority: number;
}

interface QueueListFlags extends CommonFlags {
  status?: QueueStatus;
  all?: boolean;
  limit?: number;
  count?: boolean;
}

interface CleanUpFlags extends CommonFlags {
  completed?: boolean;
  failed?: boolean;
  all?: boolean;
  force?: boolean;
}

async function add(address: string, flags: AddFlags): Promise<void> {
  const { project, message, priority } = flags;
  const result = await addSite(runtime(), { url: address, project, message, priority });
  report(flags, result, ({ id, added, url }) => [
    added ? `Added ${url} with id ${id}` : `Skipped ${url}: it is in the queue already, with id ${id}`,
  ]);
}

async function addFromFile(path: string, flags: AddFlags): Promise<void> {
  const file = await fileArgument(path, MAX_LIST_FILE_BYTES);
  const result = await addSites(runtime(), { file, project: flags.project, priority: flags.priority });
  for (const warning of result.warnings.slice(0, MAX_WARNINGS)) printAside(`warning: ${describeProblem(warning)}`);
  report(flags, result, ({ added, skipped }) => [`Added ${added}, skipped ${skipped}.`]);
}

function statusesToList({ status, all }: QueueListFlags): QueueStatus[] {
  if (status) return [status];
  return all ? [...QUEUE_STATUSES] : [...OPEN_QUEUE_STATUSES];
}

function listLines(entries: QueueEntry[], count: number): string[] {
  if (count === 0) return ["The queue has no such entries."];
  const rows = entries.map((entry) => [
    String(entry.id),
    entry.status,
    String(entry.priority),
    oneLine(entry.website_url),
    oneLine(entry.processing_by ?? ""),
    oneLine(entry.error_message ?? entry.custom_instruction ?? "", MAX_NOTE_CHARS),
  ]);
  const more = count > entries.length ? [`… and ${count - entries.length} more; --limit shows them.`] : [];
  return [...table([["id", "status", "priority", "url", "claimed by", "note"], ...rows]), ...more];
}

async function list(flags: QueueListFlags): Promise<void> {
  const { project, limit } = flags;
  const { entries, count } = await listSites(runtime(), { project, statuses: statusesToList(flags), limit });
  if (flags.count) report(flags, { count }, () => [String(count)]);
  else report(flags, entries, () => listLines(entries, count));
}

function claimedLines(entry: QueueEntry | null): string[] {
  if (!entry) return ["No entry is pending."];
  const fields = Object.entries({
    id: entry.id,
    url: entry.website_url,
    priority: entry.priority,
    instruction: entry.custom_instruction,
    "claimed by": entry.processing_by,
  });
  return fields.flatMap(([name, value]) => (value === null ? [] : `${name}: ${oneLine(String(value))}`));
}

async function cleanUp(flags: CleanUpFlags): Promise<void> {
  const statuses = ENDED_QUEUE_STATUSES.filter((status) => flags[status] || flags.all);
  if (statuses.length === 0)
    throw new ConfigError({ problem: "nothing is named to remove", fix: "Add --completed, --failed or --all." });
  const ended = { project: flags.project, statuses };
  const { count } = await listSites(runtime(), ended);
  const question = `Remove the ${statuses.join(" and ")} entries (${count})?`;
  const goesAhead = count > 0 && (flags.force || (await confirm(question, "--force")));
  const result = goesAhead ? await cleanUpSites(runtime(), ended) : { removed: 0 };
  report(flags, result, ({ removed }) => [`Removed ${removed} from the queue.`]);
}

function reportEntry(flags: CommonFlags, entry: QueueEntry, newState: string): void {
  report(flags, entry, ({ id, website_url }) => [`Entry ${id} (${oneLine(website_url)}) ${newState}.`]);
}

function addEntryCommands(queue: Command): void {
  const command = (name: string, description: string) =>
    queue
      .command(name)
      .description(description)
      .argument("<id>", "the entry's id", wholeNumber(1))
      .addOption(jsonFlag());
  command("complete", "mark an entry as done, once its spider is written")
    .option("--spider <name>", "its spider (default: named after the host)")
    .option("--force", "do not look for the spider")
    .action(async (id: number, flags: CommonFlags & { spider?: string; force?: boolean }) => {
      const { spider, force } = flags;
      reportEntry(flags, await completeSite(runtime(), { id, spider, force }), "is completed");
    });
  command("fail", "mark an entry as failed")
    .option("-m, --message <text>", "what went wrong")
    .action(async (id: number, flags: CommonFlags & { message?: string }) =>
      reportEntry(flags, await failSite(runtime(), { id, message: flags.message }), "is marked as failed"),
    );
  command("retry", "put an entry back among the pending").action(async (id: number, flags: CommonFlags) =>
    reportEntry(flags, await retrySite(runtime(), { id }), "is pending again"),
  );
  command("remove", "remove an entry").action(async (id: number, flags: CommonFlags) =>
    reportEntry(flags, await removeSite(runtime(), { id }), "is removed"),
  );
}

export function addQueue(program: Command): void {
  const queue = program.command("queue").description("keep a list of sites that wait for a spider");
  const command = (name: string, description: string) =>
    queue.command(name).description(description).addOption(projectFlag()).addOption(jsonFlag());
  command("add", "add a site")
    .argument("<url>", "the site")
    .option("-m, --message <text>", "an instruction for whoever writes its spider")
    .option("--priority <number>", "higher goes first", integer, DEFAULT_QUEUE_PRIORITY)
    .action(add);
  command("bulk", "add the sites in a file")
    .argument("<file>", "CSV with a header, or a JSON list: url, custom_instruction, priority")
    .option("--priority <number>", "for rows without one", integer, DEFAULT_QUEUE_PRIORITY)
    .action(addFromFile);
  command("list", "list the pending and claimed entries, in the order of their turn")
    .option("--status <status>", QUEUE_STATUSES.join(", "), choice(QUEUE_STATUSES))
    .option("--all", "of every status")
    .option("--limit <entries>", `how many to list (default: ${DEFAULT_QUEUE_LIMIT})`, wholeNumber(1))
    .option("--count", "print only their number")
    .action(list);
  command("next", "claim the first pending entry").action(async (flags: CommonFlags) =>
    report(flags, await claimSite(runtime(), { project: flags.project }), claimedLines),
  );
  addEntryCommands(queue);
  command("cleanup", "remove the entries that have ended")
    .option("--completed", "the completed ones")
    .option("--failed", "the failed ones")
    .option("--all", "both")
    .option("-f, --force", "do not ask")
    .action(cleanUp);
}
