import type { Command } from "commander";
import { FORMAT_NAMES, type Format } from "../../export/formats.ts";
import {
  type CommonFlags,
  choice,
  type FilterFlags,
  jsonFlag,
  projectFlag,
  wholeNumber,
  withFilterFlags,
} from "../options.ts";
import { plural, printAside, report } from "../terminal.ts";

interface Flags extends CommonFlags, FilterFlags {
  format: Format;
  output?: string;
  limit?: number;
  includeHtml?: boolean;
}

async function run(spider: string, flags: Flags): Promise<void> {
  const { exportItems, STANDARD_OUTPUT } = await import("../../app/export.ts");
  const result = await exportItems(spider, flags);
  if (flags.output === STANDARD_OUTPUT) return printAside(`Exported ${plural(result.count, "item")}.`);
  report(flags, result, ({ count, path }) => [
    path === null ? "No items to export, so no file was written." : `Exported ${plural(count, "item")} to ${path}`,
  ]);
}

export function addExport(program: Command): void {
  const command = program
    .command("export")
    .description("write a spider's items to a file, newest first")
    .argument("<spider>", "the spider's name")
    .requiredOption("-f, --format <format>", FORMAT_NAMES.join(", "), choice(FORMAT_NAMES))
    .option("-o, --output <file>", "where to write; - is standard output (default: the spider's exports folder)")
    .option("-l, --limit <items>", "at most this many", wholeNumber(1))
    .option("--include-html", "add each page's HTML");
  withFilterFlags(command).addOption(projectFlag()).addOption(jsonFlag()).action(run);
}
