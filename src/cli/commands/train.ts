import { rm } from "node:fs/promises";
import type { Command } from "commander";
import { foldFile, foldFilesIn, trainModels, writeWholeFile } from "../../app/index.ts";
import { createLog } from "../logging.ts";
import { type CommonFlags, jsonFlag, wholeNumber } from "../options.ts";
import { runtime } from "../runtime.ts";
import { plural, report } from "../terminal.ts";

interface Flags extends CommonFlags {
  output: string;
  fromScratch?: boolean;
  walls?: string;
  folds?: number;
}

async function run(folders: string[], flags: Flags): Promise<void> {
  const { output, fromScratch, walls, folds } = flags;
  const log = createLog({ logLevel: "info" });
  const fileOf = (fold: number | null) => (fold === null ? output : foldFile(output, fold));
  const models = trainModels(
    runtime(),
    { folders, fromScratch, walls, folds },
    { log, onProgress: ({ fold, pages }) => log("info", `Training ${fileOf(fold)} on ${pages} pages.`) },
  );
  const result = { pages: 0, sites: 0, files: [] as string[] };
  for await (const { fold, model, pages, sites } of models) {
    // Models left by a run with more folds would be taken for this one's.
    if (fold === 0) for (const file of foldFilesIn(output)) await rm(file);
    await writeWholeFile(fileOf(fold), [model]);
    Object.assign(result, { pages, sites });
    result.files.push(fileOf(fold));
  }
  report(flags, result, ({ pages, sites }) => [
    `Trained on ${plural(pages, "page")} from ${plural(sites, "site")}.`,
    folds ? `Score it with: scrapai eval FOLDER --folds ${output}` : `Use it with the setting LEARNED_MODEL: ${output}`,
  ]);
}

export function addTrain(program: Command): void {
  program
    .command("train")
    .description("train the learned extractor on labelled folders")
    .argument("<folders...>", "as for eval")
    .requiredOption("-o, --output <file>", "the model to write, for LEARNED_MODEL")
    .option("--from-scratch", "train a whole model, instead of adapting the one in the package")
    .option("--walls <folder>", "with --from-scratch, also learn walls from these examples")
    .option("--folds <count>", "write this many models into the folder -o, for eval --folds", wholeNumber(2))
    .addOption(jsonFlag())
    .action(run);
}
