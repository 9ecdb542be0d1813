import type { Command } from "commander";
import type { JsonObject } from "../../core/article.ts";
import type { ItemChangeRecord } from "../../core/item.ts";
import { withoutText } from "../../export/chunks.ts";
import { exportRow } from "../../export/rows.ts";
import { type CommonFlags, chunksFlag, jsonFlag, projectFlag, wholeNumber } from "../options.ts";
import { printData } from "../terminal.ts";

interface Flags extends CommonFlags {
  after?: number;
  follow?: boolean;
  chunks?: number;
}

/** An item's chunks stay on its one line, so that a consumer can replace them all under one `seq`. */
function rowOf({ seq, change, changed_fields, spider, item }: ItemChangeRecord, chunkSize?: number): JsonObject {
  const event = { seq, change, changed_fields, spider };
  const row = exportRow(item, [...Object.keys(event), "chunks"]);
  if (chunkSize === undefined) return { ...event, ...row };
  const cut = withoutText(row, chunkSize);
  return { ...event, ...cut.row, chunks: change === "removed" ? [] : cut.chunks };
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
    .action(async (spider: string | undefined, flags: Flags) => {
      const { readChanges } = await import("../../app/items/changes.ts");
      async function* lines() {
        for await (const record of readChanges({ ...flags, spider }))
          yield `${JSON.stringify(rowOf(record, flags.chunks))}\n`;
      }
      await printData(lines());
    });
}
