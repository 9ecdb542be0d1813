import type { Command } from "commander";
import type { ItemOptions } from "../../app/items/items.ts";
import { ScrapaiError } from "../../core/errors.ts";
import type { Item } from "../../core/item.ts";
import { briefLines, historyLines, wholeLines } from "../item-lines.ts";
import { type CommonFlags, type FilterFlags, jsonFlag, projectFlag, wholeNumber, withFilterFlags } from "../options.ts";
import { print, printJson, report } from "../terminal.ts";

interface Flags extends CommonFlags, FilterFlags {
  limit: number;
  id?: number;
  history?: boolean;
}

export async function showList(spider: string, options: ItemOptions & CommonFlags): Promise<void> {
  const { readItems } = await import("../../app/items/items.ts");
  const items: Item[] = [];
  let shown = 0;
  for await (const item of readItems(spider, options)) {
    if (options.json) items.push(item);
    else print(...(shown > 0 ? [""] : []), ...briefLines(item, ++shown));
  }
  if (options.json) printJson(items);
  else if (shown === 0)
    print(
      (options.url ?? options.title ?? options.text ?? options.search) === undefined
        ? `${spider} has no items.`
        : "No item matches.",
    );
}

async function showOne(spider: string, position: number, flags: Flags): Promise<void> {
  const { readItems } = await import("../../app/items/items.ts");
  for await (const item of readItems(spider, { ...flags, offset: position - 1, limit: 1 }))
    return flags.history
      ? report(flags, await (await import("../../app/items/item-history.ts")).itemHistory(item.id, flags), historyLines)
      : report(flags, item, wholeLines);
  const wanted = flags.id === undefined ? `number ${position}` : `with id ${flags.id}`;
  throw new ScrapaiError("no_such_item", `${spider} has no item ${wanted}. "scrapai show ${spider}" lists the newest.`);
}

export function addShow(program: Command): void {
  const command = program
    .command("show")
    .description("list a spider's newest items, or print one whole")
    .argument("<spider>", "the spider's name")
    .argument("[n]", "print the Nth item of the list, whole", wholeNumber(1))
    .option("-l, --limit <items>", "how many to list", wholeNumber(1), 5)
    .option("--history", "print that item's versions as a diff; without N or --id, the first of the list")
    .option("--id <id>", "print the item with this id, whole", wholeNumber(1));
  withFilterFlags(command)
    .addOption(projectFlag())
    .addOption(jsonFlag())
    .action((spider: string, position: number | undefined, flags: Flags) =>
      (position ?? flags.id ?? flags.history) === undefined
        ? showList(spider, flags)
        : showOne(spider, position ?? 1, flags),
    );
}
