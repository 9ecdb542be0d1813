import type { Command } from "commander";
import { MAX_SPIDER_FILE_BYTES } from "../../app/index.ts";
import type { ImportReport, SpiderRow } from "../../app/spiders/spiders.ts";
import { describeProblem, type Problem } from "../../core/errors.ts";
import { changeLine, savedLine } from "../change-lines.ts";
import { confirm } from "../confirm.ts";
import { type CommonFlags, jsonFlag, projectFlag, wholeNumber } from "../options.ts";
import { fileArgument } from "../standard-input.ts";
import { minuteOf, oneLine, plural, printAside, report, table } from "../terminal.ts";

const app = () => import("../../app/spiders/spiders.ts");
const files = () => import("../../app/spiders/spider-files.ts");
const versions = () => import("../../app/spiders/versions.ts");

function importLines({ name, project, version, change, contents }: ImportReport): string[] {
  const heading = `Spider "${name}" ${change} in project "${project}" (version ${version})`;
  if (!contents) return [heading];
  return [
    heading,
    `  domains: ${contents.allowed_domains.join(", ") || "those of --url"}`,
    `  ${plural(contents.start_urls, "start URL")}, ${plural(contents.rules, "rule")}, ${plural(contents.callbacks, "callback")}`,
  ];
}

function listLines(spiders: SpiderRow[]): string[] {
  if (spiders.length === 0)
    return ['No spiders yet. Add one with "scrapai spiders import FILE" or "scrapai crawl FILE".'];
  const rows = spiders.map(({ name, project, active, items, created_at, updated_at, source_url }) => [
    name,
    project,
    active ? "yes" : "no",
    String(items),
    minuteOf(created_at),
    minuteOf(updated_at),
    oneLine(source_url ?? ""),
  ]);
  return table([["name", "project", "active", "items", "created (UTC)", "updated (UTC)", "source URL"], ...rows]);
}

/** Faults in spider files give status 2, as they do for one file. */
function printProblems(problems: readonly Problem[], warnings: readonly Problem[]): void {
  for (const warning of warnings) printAside(`warning: ${describeProblem(warning)}`);
  for (const problem of problems) printAside(`error: ${describeProblem(problem)}`);
  if (problems.length > 0) process.exitCode = 2;
}

async function importMany(folder: string, flags: CommonFlags): Promise<void> {
  const result = await (await files()).importFolder(folder, flags);
  printProblems(
    result.problems,
    result.imported.flatMap(({ warnings }) => warnings),
  );
  report(flags, result, ({ imported }) => [
    ...imported.flatMap((one) => importLines(one).slice(0, 1)),
    `Imported ${plural(imported.length, "spider")}.`,
  ]);
}

async function check(references: string[], flags: CommonFlags): Promise<void> {
  const checks = await (await files()).checkSpiders(references, flags);
  printProblems(
    checks.flatMap(({ problems }) => problems),
    checks.flatMap(({ warnings }) => warnings),
  );
  report(flags, checks, () => [
    `${checks.filter(({ problems }) => problems.length === 0).length} of ${plural(checks.length, "spider")} are valid.`,
  ]);
}

export function addSpiders(program: Command): void {
  const spiders = program
    .command("spiders")
    .description("import, check, list, switch off, roll back and delete spiders");
  spiders
    .command("import")
    .description("store a spider file, or replace the spider of that name and keep its items")
    .argument("<file>", "a JSON or YAML file, a folder of them, or - for standard input")
    .option("--skip-validation", "store it unchecked; a crawl still checks it")
    .addOption(projectFlag())
    .addOption(jsonFlag())
    .action(async (file: string, flags: CommonFlags & { skipValidation?: boolean }) => {
      if ((await files()).isFolder(file)) return importMany(file, flags);
      const result = await (await app()).importSpider(await fileArgument(file, MAX_SPIDER_FILE_BYTES), flags);
      for (const warning of result.warnings) printAside(`warning: ${describeProblem(warning)}`);
      report(flags, result, importLines);
    });
  spiders
    .command("list")
    .description("list the stored spiders")
    .addOption(projectFlag("only this project's"))
    .addOption(jsonFlag())
    .action(async (flags: CommonFlags) => report(flags, await (await app()).listSpiders(flags), listLines));
  spiders
    .command("check")
    .description("check spiders, with no request and no change")
    .argument("[spiders...]", "files, folders or stored names (default: all that are stored)")
    .addOption(projectFlag())
    .addOption(jsonFlag())
    .action(check);
  for (const [verb, active] of [
    ["enable", true],
    ["disable", false],
  ] as const) {
    spiders
      .command(verb)
      .description(`have crawl-all and health ${active ? "take" : "pass over"} a spider`)
      .argument("<name>", "the spider's name")
      .addOption(projectFlag())
      .addOption(jsonFlag())
      .action(async (name: string, flags: CommonFlags) =>
        report(flags, await (await app()).setActive(name, active, flags), (spider) => [
          `"${spider.name}" is ${verb}d.`,
        ]),
      );
  }
  spiders
    .command("history")
    .description("list a spider's versions, with what changed in each")
    .argument("<name>", "the spider's name")
    .addOption(projectFlag())
    .addOption(jsonFlag())
    .action(async (name: string, flags: CommonFlags) =>
      report(flags, await (await versions()).spiderHistory(name, flags), (all) =>
        all.flatMap(({ version, created_at, current, changes }) => [
          `version ${version}, ${minuteOf(created_at)} UTC${current ? " (in use)" : ""}`,
          ...changes.map(changeLine),
        ]),
      ),
    );
  spiders
    .command("rollback")
    .description("go back to an earlier version, in the spider's file too")
    .argument("<name>", "the spider's name")
    .argument("[version]", "default: the one before this", wholeNumber(1))
    .addOption(projectFlag())
    .addOption(jsonFlag())
    .action(async (name: string, version: number | undefined, flags: CommonFlags) =>
      report(flags, await (await versions()).rollBack(name, version, flags), (result) => [
        `Went back to version ${result.restored}.`,
        ...result.changes.map(changeLine),
        savedLine(result),
      ]),
    );
  spiders
    .command("delete")
    .description("remove a spider and its items")
    .argument("<name>", "the spider's name")
    .option("-f, --force", "do not ask")
    .addOption(projectFlag())
    .addOption(jsonFlag())
    .action(async (spider: string, flags: CommonFlags & { force?: boolean }) => {
      const ask = async ({ name, items }: SpiderRow) =>
        flags.force || confirm(`Delete "${name}" and its ${plural(items, "item")}?`, "--force");
      const result = await (await app()).deleteSpider(spider, flags, ask);
      report(flags, result, ({ deleted, name, items }) => [
        deleted ? `Deleted "${name}" and its ${plural(items, "item")}.` : "Nothing was deleted.",
      ]);
    });
}
