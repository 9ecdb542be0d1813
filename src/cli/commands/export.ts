import { type Command, InvalidArgumentError } from "commander";
import {
  EXPORT_FORMATS,
  type ExportFormat,
  type ExportInput,
  LOWEST_THRESHOLD,
  MIN_LIKENESS,
} from "../../app/index.ts";
import { describeExport, exportTo, lackingPageLines, STANDARD_OUTPUT } from "../export-output.ts";
import { catchInterrupts } from "../interrupt.ts";
import {
  type CommonFlags,
  choice,
  chunksFlag,
  type FilterFlags,
  jsonFlag,
  projectFlag,
  wholeNumber,
  withFilterFlags,
} from "../options.ts";
import { printAside, report } from "../terminal.ts";

interface ExportFlags extends CommonFlags, FilterFlags {
  format: ExportFormat;
  output?: string;
  limit?: number;
  includeHtml?: boolean;
  dedupe?: boolean;
  dedupeThreshold?: number;
  skipRemoved?: boolean;
  chunks?: number;
  links: boolean;
  images: boolean;
}

function threshold(value: string): number {
  const share = Number(value);
  if (share >= LOWEST_THRESHOLD && share <= 1) return share;
  throw new InvalidArgumentError(`Give a share from ${LOWEST_THRESHOLD} to 1, like 0.95.`);
}

function inputOf(spider: string, flags: ExportFlags): ExportInput {
  const { project, url, title, text, search, limit, dedupe, dedupeThreshold, skipRemoved } = flags;
  const { format, chunks, links, images, includeHtml } = flags;
  const whichItems = { spider, project, url, title, text, search, limit, dedupe, dedupeThreshold, skipRemoved };
  return { ...whichItems, format, chunks, links, images, includeHtml };
}

async function run(spider: string, flags: ExportFlags): Promise<void> {
  const { signal, release } = catchInterrupts(() => {});
  const result = await exportTo(flags.output, inputOf(spider, flags), { signal }).finally(release);
  const exported = `Exported ${describeExport(result)}`;
  if (flags.output === STANDARD_OUTPUT) return printAside(`${exported}.`, ...lackingPageLines(result));
  report(flags, result, ({ path }) => [
    path === null ? "No items to export, so no file was written." : `${exported} to ${path}`,
    ...lackingPageLines(result),
  ]);
}

export function addExport(program: Command): void {
  const command = program
    .command("export")
    .description("write a spider's items to a file, newest first")
    .argument("<spider>", "the spider's name")
    .requiredOption("-f, --format <format>", EXPORT_FORMATS.join(", "), choice(EXPORT_FORMATS))
    .option(
      "-o, --output <file>",
      "a file, or a new folder for markdown; - is standard output (default: the spider's exports folder)",
    )
    .option("-l, --limit <items>", "at most this many", wholeNumber(1))
    .option("--dedupe", "leave out items whose text is nearly an earlier one's")
    .option(
      "--dedupe-threshold <share>",
      `the same, for texts that are at least this alike: ${LOWEST_THRESHOLD} to 1, where --dedupe takes ${MIN_LIKENESS}`,
      threshold,
    )
    .option("--skip-removed", "leave out items whose page is gone")
    .addOption(chunksFlag())
    .option("--no-links", "write links as their text, in Markdown and chunks")
    .option("--no-images", "leave images out of Markdown and chunks")
    .option("--include-html", "add each page's HTML");
  withFilterFlags(command).addOption(projectFlag()).addOption(jsonFlag()).action(run);
}
