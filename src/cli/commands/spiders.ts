import { statSync } from "node:fs";
import type { Command } from "commander";
import {
  checkSpiders,
  deleteSpider,
  describeProblem,
  type ImportReport,
  importSpider,
  importSpiders,
  listSpiders,
  type Problem,
  rollBackSpider,
  type SpiderRow,
  type SpiderVersion,
  setSpiderActive,
  spiderVersions,
} from "../../app/index.ts";
import { changeLine, savedLine } from "../change-lines.ts";
import { confirm } from "../confirm.ts";
import { type CommonFlags, jsonFlag, projectFlag, wholeNumber } from "../options.ts";
import { runtime } from "../runtime.ts";
import { spiderArgument } from "../standard-input.ts";
import { minuteOf, oneLine, plural, printAside, report, table } from "../terminal.ts";

/** Faults in several spider files give the status that a fault in one does. */
const BAD_SPIDER_FILE = 2;

interface ImportFlags extends CommonFlags {
  skipValidation?: boolean;
}

const importHeading = ({ name, project, version, change }: ImportReport) =>
  `Spider "${name}" ${change} in project "${project}" (version ${version})`;

function contentsLines({ contents }: ImportReport): string[] {
  if (!contents) return [];
  return [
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

function versionLines({ version, created_at, current, changes }: SpiderVersion): string[] {
  return [`version ${version}, ${minuteOf(created_at)} UTC${current ? " (in use)" : ""}`, ...changes.map(changeLine)];
}

function printProblems({ problems, warnings }: { problems: Problem[]; warnings: Problem[] }): void {
  for (const warning of warnings) printAside(`warning: ${describeProblem(warning)}`);
  for (const problem of problems) printAside(`error: ${describeProblem(problem)}`);
  if (problems.length > 0) process.exitCode = BAD_SPIDER_FILE;
}

async function importFile(file: string, flags: ImportFlags): Promise<void> {
  const { project, skipValidation } = flags;
  const result = await importSpider(runtime(), { spider: await spiderArgument(file), project, skipValidation });
  printProblems({ problems: [], warnings: result.warnings });
  report(flags, result, () => [importHeading(result), ...contentsLines(result)]);
}

async function importFolder(folder: string, flags: ImportFlags): Promise<void> {
  const { project, skipValidation } = flags;
  const result = await importSpiders(runtime(), { spiders: [folder], project, skipValidation });
  const { imported, problems } = result;
  printProblems({ problems, warnings: imported.flatMap(({ warnings }) => warnings) });
  report(flags, result, () => [...imported.map(importHeading), `Imported ${plural(imported.length, "spider")}.`]);
}

function importPath(path: string, flags: ImportFlags): Promise<void> {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  return isFolder ? importFolder(path, flags) : importFile(path, flags);
}

async function check(references: string[], flags: CommonFlags): Promise<void> {
  const spiders = await Promise.all(references.map(spiderArgument));
  const piped = spiders.find((spider) => typeof spider !== "string");
  const results = await checkSpiders(runtime(), { spiders, project: flags.project });
  // Each result names its spider as the user did.
  const checks = results.map((result) => (result.spider === piped?.label ? { ...result, spider: "-" } : result));
  printProblems({
    problems: checks.flatMap(({ problems }) => problems),
    warnings: checks.flatMap(({ warnings }) => warnings),
  });
  const valid = checks.filter(({ problems }) => problems.length === 0);
  report(flags, checks, () => [`${valid.length} of ${plural(checks.length, "spider")} are valid.`]);
}

async function setActive(spider: string, active: boolean, flags: CommonFlags): Promise<void> {
  const result = await setSpiderActive(runtime(), { spider, project: flags.project, active });
  report(flags, result, ({ name }) => [`"${name}" is ${active ? "enabled" : "disabled"}.`]);
}

async function history(spider: string, flags: CommonFlags): Promise<void> {
  const versions = await spiderVersions(runtime(), { spider, project: flags.project });
  report(flags, versions, () => versions.flatMap(versionLines));
}

async function rollBack(spider: string, version: number | undefined, flags: CommonFlags): Promise<void> {
  const result = await rollBackSpider(runtime(), { spider, project: flags.project, version });
  report(flags, result, ({ restored, changes }) => [
    `Went back to version ${restored}.`,
    ...changes.map(changeLine),
    savedLine(result),
  ]);
}

const withItsItems = ({ name, items }: SpiderRow) => `"${name}" and its ${plural(items, "item")}`;

async function remove(spider: string, flags: CommonFlags & { force?: boolean }): Promise<void> {
  const { project, force } = flags;
  let result = await deleteSpider(runtime(), { spider, project, dryRun: !force });
  if (!force && (await confirm(`Delete ${withItsItems(result)}?`, "--force")))
    result = await deleteSpider(runtime(), { spider: result.name, project });
  report(flags, result, ({ deleted }) => [deleted ? `Deleted ${withItsItems(result)}.` : "Nothing was deleted."]);
}

const inProject = (command: Command) => command.addOption(projectFlag()).addOption(jsonFlag());

export function addSpiders(program: Command): void {
  const spiders = program
    .command("spiders")
    .description("import, check, list, switch off, roll back and delete spiders");
  const command = (name: string, description: string) => spiders.command(name).description(description);
  const onOneSpider = (name: string, description: string) =>
    command(name, description).argument("<name>", "the spider's name");

  inProject(
    command("import", "store a spider file, or replace the spider of that name and keep its items")
      .argument("<file>", "a JSON or YAML file, a folder of them, or - for standard input")
      .option("--skip-validation", "store it unchecked; a crawl still checks it"),
  ).action(importPath);
  command("list", "list the stored spiders")
    .addOption(projectFlag("only this project's"))
    .addOption(jsonFlag())
    .action(async (flags: CommonFlags) =>
      report(flags, await listSpiders(runtime(), { project: flags.project }), listLines),
    );
  inProject(command("check", "check spiders, with no request and no change"))
    .argument("[spiders...]", "files, folders or stored names (default: all that are stored)")
    .action(check);
  inProject(onOneSpider("enable", "have crawl-all and health take a spider")).action((name, flags) =>
    setActive(name, true, flags),
  );
  inProject(onOneSpider("disable", "have crawl-all and health pass over a spider")).action((name, flags) =>
    setActive(name, false, flags),
  );
  inProject(onOneSpider("history", "list a spider's versions, with what changed in each")).action(history);
  inProject(onOneSpider("rollback", "go back to an earlier version, in the spider's file too"))
    .argument("[version]", "default: the one before this", wholeNumber(1))
    .action(rollBack);
  inProject(onOneSpider("delete", "remove a spider and its items").option("-f, --force", "do not ask")).action(remove);
}
