import type { Command } from "commander";
import {
  changeRows,
  codeOf,
  type DatabaseStats,
  databaseRevision,
  databaseStats,
  describeTable,
  listTables,
  migrateDatabase,
  pruneKeptHtml,
  selectRows,
  transferDatabase,
} from "../../app/index.ts";
import { confirm } from "../confirm.ts";
import { createLog } from "../logging.ts";
import { type CommonFlags, choice, decimal, jsonFlag, projectFlag } from "../options.ts";
import { printRows, ROW_FORMATS, type RowFormat } from "../query-rows.ts";
import { runtime } from "../runtime.ts";
import { plural, report, table } from "../terminal.ts";

/** How many of the largest tables and spiders `db stats` prints. */
const LARGEST_SHOWN = 8;

const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`;
const allButFirst = (column: number) => column > 0;

interface QueryFlags extends CommonFlags {
  format: RowFormat;
  yes?: boolean;
}

async function migrate(flags: CommonFlags): Promise<void> {
  const result = await migrateDatabase(runtime(), {});
  report(flags, result, ({ database, revision }) => [`${database} is up to date, at ${revision}`]);
}

function statsLines({ database, bytes, queue, bytes_by_table, kept_html, ...totals }: DatabaseStats): string[] {
  const queued = Object.entries(queue).map(([status, count]) => `${count} ${status}`);
  const tableRows = bytes_by_table.map((entry) => [`  ${entry.table}`, megabytes(entry.bytes)]);
  const spiderRows = kept_html.map((kept) => [
    `  ${kept.project}/${kept.spider}`,
    plural(kept.pages, "page"),
    megabytes(kept.bytes),
  ]);
  return [
    `database: ${database} (${megabytes(bytes)})`,
    ...Object.entries(totals).map(([name, count]) => `${name}: ${count}`),
    `queue: ${queued.join(", ")}`,
    "largest tables (snapshots is the kept HTML):",
    ...table(tableRows.slice(0, LARGEST_SHOWN), allButFirst),
    "most kept HTML:",
    ...table(spiderRows.slice(0, LARGEST_SHOWN), allButFirst),
  ];
}

async function prune(spider: string | undefined, flags: CommonFlags & { days?: number }): Promise<void> {
  const { project, days } = flags;
  const result = await pruneKeptHtml(runtime(), { spider, project, days }, { log: createLog({ logLevel: "info" }) });
  const { pages, bytes, spiders_without_limit: unlimited } = result;
  const lines = [`Removed ${plural(pages, "kept page")}, ${megabytes(bytes)}.`];
  if (unlimited > 0)
    lines.push(`Without KEEP_HTML_DAYS or --days, nothing is removed: ${plural(unlimited, "spider")}.`);
  report(flags, result, () => lines);
}

async function tables(flags: CommonFlags): Promise<void> {
  const result = await listTables(runtime(), {});
  const lines = result.map(({ name, rows }) => [name, String(rows)]);
  report(flags, result, () => table([["table", "rows"], ...lines], allButFirst));
}

async function inspect(name: string, flags: CommonFlags): Promise<void> {
  const result = await describeTable(runtime(), { table: name });
  const columns = result.columns.map(({ name, type, nullable }) => [`  ${name}`, type, nullable ? "" : "not null"]);
  report(flags, result, () => [`${result.name}: ${plural(result.rows, "row")}`, ...table(columns)]);
}

async function write(sql: string, { yes, format }: QueryFlags): Promise<void> {
  const goesAhead = yes || (await confirm("This changes the database, and cannot be undone. Go ahead?", "--yes"));
  const result = goesAhead ? await changeRows(runtime(), { sql }) : { changed: 0 };
  report({ json: format === "json" }, result, ({ changed }) => [`Changed ${plural(changed, "row")}.`]);
}

async function query(sql: string, flags: QueryFlags): Promise<void> {
  const format = flags.json ? "json" : flags.format;
  try {
    await printRows(selectRows(runtime(), { sql }), format);
  } catch (error) {
    if (codeOf(error) !== "query_writes") throw error;
    await write(sql, { ...flags, format });
  }
}

async function transfer(url: string, flags: CommonFlags & { skipItems?: boolean }): Promise<void> {
  const log = createLog({ logLevel: "info" });
  const result = await transferDatabase(runtime(), { url, skipItems: flags.skipItems }, { log });
  report(flags, result, () =>
    Object.entries(result).map(
      ([name, { copied, present }]) => `${name}: ${copied} copied${present > 0 ? `, ${present} here already` : ""}`,
    ),
  );
}

export function addDb(program: Command): void {
  const db = program.command("db").description("look into the database, or copy another into it");
  const command = (name: string, description: string) =>
    db.command(name).description(description).addOption(jsonFlag());
  command("migrate", "bring the database up to date, as any first use does").action(migrate);
  command("current", "print its revision").action(async (flags: CommonFlags) =>
    report(flags, await databaseRevision(runtime(), {}), ({ revision }) => [revision]),
  );
  command("stats", "print its totals, and what takes the room").action(async (flags: CommonFlags) =>
    report(flags, await databaseStats(runtime(), {}), statsLines),
  );
  command("prune", "remove kept HTML that is older than each spider's KEEP_HTML_DAYS, and return the space")
    .argument("[spider]", "default: all")
    .option("--days <days>", "instead of KEEP_HTML_DAYS", decimal)
    .addOption(projectFlag("only this project's spiders"))
    .action(prune);
  command("tables", "list its tables").action(tables);
  command("inspect", "list a table's columns").argument("<table>", "the table's name").action(inspect);
  command("query", "run one SELECT, UPDATE or DELETE")
    .argument("<sql>", "the statement")
    .option("--format <format>", ROW_FORMATS.join(", "), choice(ROW_FORMATS), "table")
    .option("-y, --yes", "do not ask before a write")
    .action(query);
  command("transfer", "copy another scrapai database, or Python ScrapAI's, into this one")
    .argument("<url>", "postgresql://…, sqlite:///PATH, or the file's path")
    .option("--skip-items", "copy only the spiders and the queue")
    .action(transfer);
}
