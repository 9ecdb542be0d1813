import { join } from "node:path";
import type { Command } from "commander";
import { draftLabels, LABEL_COUNT, writeWholeFile } from "../../app/index.ts";
import { type CommonFlags, jsonFlag, projectFlag, wholeNumber } from "../options.ts";
import { runtime } from "../runtime.ts";
import { plural, report, table } from "../terminal.ts";

interface LabelReport {
  folder: string;
  drafts: { id: string; url: string; verdict: string }[];
}

function linesOf({ folder, drafts }: LabelReport): string[] {
  if (drafts.length === 0) return [`Every kept page is in ${folder} already.`];
  return [
    ...table(drafts.map(({ id, verdict }) => [id, verdict])),
    `Wrote ${plural(drafts.length, "draft")} to ${folder}. For each, make NAME.txt the text that NAME.html should give,`,
    'correct the fields in NAME.json, and set its "reviewed" to true.',
  ];
}

async function run(spider: string, folder: string, flags: CommonFlags & { count: number }): Promise<void> {
  const { project, count } = flags;
  const drafts: LabelReport["drafts"] = [];
  for await (const { files, ...draft } of draftLabels(runtime(), { spider, project, count, folder })) {
    // The page comes last, since `eval` passes over a label that has none.
    for (const extension of ["json", "txt", "html"] as const)
      await writeWholeFile(join(folder, `${draft.id}.${extension}`), [files[extension]]);
    drafts.push(draft);
  }
  report(flags, { folder, drafts }, linesOf);
}

export function addLabel(program: Command): void {
  program
    .command("label")
    .description("draw varied pages from a crawl, with draft labels to correct")
    .argument("<spider>", "the spider's name")
    .argument("<folder>", "where to write; files that are there are left alone")
    .option("-n, --count <pages>", "how many to draw", wholeNumber(1), LABEL_COUNT)
    .addOption(projectFlag())
    .addOption(jsonFlag())
    .action(run);
}
