import type { Command } from "commander";
import { confirm } from "../confirm.ts";
import { createLog } from "../logging.ts";
import { type CommonFlags, choice, decimal, jsonFlag, projectFlag } from "../options.ts";
import { printRows, ROW_FORMATS, type RowFormat } from "../query-rows.ts";
import { plural, report, table } from "../terminal.ts";

const app = () => import("../../app/admin/database.ts");

const LARGEST = 8;
const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`;

async function query(sql: string, flags: CommonFlags & { format: RowFormat; yes?: boolean }): Promise<void> {
  const format = flags.json ? "json" : flags.format;
  const changed = await (await app()).runQuery(sql, flags, {
    confirmWrite: async () =>
      flags.yes || confirm("This changes the database, and cannot be undone. Go ahead?", "--yes"),
    onRows: (result) => printRows(result, format),
  });
  if (changed !== undefined)
    report({ json: format === "json" }, { changed }, () => [`Changed ${plural(changed, "row")}.`]);
}

async function transfer(url: string, flags: CommonFlags & { skipItems?: boolean }): Promise<void> {
  const result = await (await import("../../app/admin/transfer/transfer.ts")).transfer(
    url,
    flags,
    createLog({ logLevel: "info" }),
  );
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
  command("migrate", "bring the database up to date, as any first use does").action(async (flags: CommonFlags) =>
    report(flags, await (await app()).migrateDatabase(flags), ({ database, revision }) => [
      `${database} is up to date, at ${revision}`,
    ]),
  );
  command("current", "print its revision").action(async (flags: CommonFlags) =>
    report(flags, await (await app()).databaseRevision(flags), ({ revision }) => [revision]),
  );
  command("stats", "print its totals, and what takes the room").action(async (flags: CommonFlags) =>
    report(
      flags,
      await (await app()).databaseStats(flags),
      ({ database, bytes, queue, bytes_by_table, kept_html, ...totals }) => [
        `database: ${database} (${megabytes(bytes)})`,
        ...Object.entries(totals).map(([name, count]) => `${name}: ${count}`),
        `queue: ${Object.entries(queue)
          .map(([status, count]) => `${count} ${status}`)
          .join(", ")}`,
        "largest tables (snapshots is the kept HTML):",
        ...table(
          bytes_by_table.slice(0, LARGEST).map((entry) => [`  ${entry.table}`, megabytes(entry.bytes)]),
          (column) => column === 1,
        ),
        "most kept HTML:",
        ...table(
          kept_html
            .slice(0, LARGEST)
            .map((entry) => [
              `  ${entry.project}/${entry.spider}`,
              plural(entry.pages, "page"),
              megabytes(entry.bytes),
            ]),
          (column) => column > 0,
        ),
      ],
    ),
  );
  command("prune", "remove kept HTML that is older than each spider's KEEP_HTML_DAYS, and return the space")
    .argument("[spider]", "default: all")
    .option("--days <days>", "instead of KEEP_HTML_DAYS", decimal)
    .addOption(projectFlag("only this project's spiders"))
    .action(async (spider: string | undefined, flags: CommonFlags & { days?: number }) => {
      const { prune } = await import("../../app/admin/prune.ts");
      report(
        flags,
        await prune(spider, flags, createLog({ logLevel: "info" })),
        ({ pages, bytes, spiders_without_limit: unlimited }) => [
          `Removed ${plural(pages, "kept page")}, ${megabytes(bytes)}.`,
          ...(unlimited > 0
            ? [`Without KEEP_HTML_DAYS or --days, nothing is removed: ${plural(unlimited, "spider")}.`]
            : []),
        ],
      );
    });
  command("tables", "list its tables").action(async (flags: CommonFlags) =>
    report(flags, await (await app()).listTables(flags), (tables) =>
      table([["table", "rows"], ...tables.map(({ name, rows }) => [name, String(rows)])], (column) => column === 1),
    ),
  );
  command("inspect", "list a table's columns")
    .argument("<table>", "the table's name")
    .action(async (name: string, flags: CommonFlags) =>
      report(flags, await (await app()).describeTable(name, flags), ({ name, rows, columns }) => [
        `${name}: ${plural(rows, "row")}`,
        ...table(columns.map(({ name, type, nullable }) => [`  ${name}`, type, nullable ? "" : "not null"])),
      ]),
    );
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
