import type { Command } from "commander";
import { getItem, itemHistory, readItems } from "../../app/index.ts";
import type { Item } from "../../core/item.ts";
import { briefLines, historyLines, wholeLines } from "../item-lines.ts";
import { type CommonFlags, type FilterFlags, jsonFlag, projectFlag, wholeNumber, withFilterFlags } from "../options.ts";
import { runtime } from "../runtime.ts";
import { print, printJson, report } from "../terminal.ts";

const LISTED_BY_DEFAULT = 5;

interface ItemListFlags extends CommonFlags, FilterFlags {
  limit: number;
}

interface ShowFlags extends ItemListFlags {
  id?: number;
  history?: boolean;
}

const filterOf = ({ url, title, text, search }: FilterFlags) => ({ url, title, text, search });

async function printAsJson(items: AsyncIterable<Item>): Promise<void> {
  const all: Item[] = [];
  for await (const item of items) all.push(item);
  printJson(all);
}

export async function showList(spider: string, flags: ItemListFlags): Promise<void> {
  const filter = filterOf(flags);
  const items = readItems(runtime(), { spider, project: flags.project, limit: flags.limit, ...filter });
  if (flags.json) return printAsJson(items);
  let position = 0;
  for await (const item of items) {
    if (position > 0) print("");
    print(...briefLines(item, ++position));
  }
  const isFiltered = Object.values(filter).some((value) => value !== undefined);
  if (position === 0) print(isFiltered ? "No item matches." : `${spider} has no items.`);
}

async function show(spider: string, position: number | undefined, flags: ShowFlags): Promise<void> {
  const { project, id, history } = flags;
  const oneItem = { spider, project, id, position, ...filterOf(flags) };
  if (history) report(flags, await itemHistory(runtime(), oneItem), historyLines);
  else if (position !== undefined || id !== undefined) report(flags, await getItem(runtime(), oneItem), wholeLines);
  else await showList(spider, flags);
}

export function addShow(program: Command): void {
  const command = program
    .command("show")
    .description("list a spider's newest items, or print one whole")
    .argument("<spider>", "the spider's name")
    .argument("[n]", "print the Nth item of the list, whole", wholeNumber(1))
    .option("-l, --limit <items>", "how many to list", wholeNumber(1), LISTED_BY_DEFAULT)
    .option("--history", "print that item's versions as a diff; without N or --id, the first of the list")
    .option("--id <id>", "print the item with this id, whole", wholeNumber(1));
  withFilterFlags(command).addOption(projectFlag()).addOption(jsonFlag()).action(show);
}
