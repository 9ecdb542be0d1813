import type { Command } from "commander";
import { readChangeRows } from "../../app/index.ts";
import { type CommonFlags, chunksFlag, jsonFlag, projectFlag, wholeNumber } from "../options.ts";
import { runtime } from "../runtime.ts";
import { printData } from "../terminal.ts";

interface ChangesFlags extends CommonFlags {
  after?: number;
  follow?: boolean;
  chunks?: number;
}

async function* jsonLines(spider: string | undefined, { project, after, follow, chunks }: ChangesFlags) {
  for await (const row of readChangeRows(runtime(), { spider, project, after, follow, chunks }))
    yield `${JSON.stringify(row)}\n`;
}

export function addChanges(program: Command): void {
  program
    .command("changes")
    .description("print each item that is new, changed or removed since a sequence number, as JSON lines")
    .argument("[spider]", "default: every spider of the project")
    .option("--after <seq>", "the last seq that you have handled (default: 0)", wholeNumber(0))
    .option("--follow", "keep printing as crawls store more")
    .addOption(chunksFlag())
    .addOption(projectFlag())
    .addOption(jsonFlag())
    .action((spider: string | undefined, flags: ChangesFlags) => printData(jsonLines(spider, flags)));
}
