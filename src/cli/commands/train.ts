import type { Command } from "commander";
import type { TrainOptions } from "../../app/upkeep/measuring/train.ts";
import { createLog } from "../logging.ts";
import { type CommonFlags, jsonFlag, wholeNumber } from "../options.ts";
import { plural, report } from "../terminal.ts";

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
    .action(async (folders: string[], flags: TrainOptions & CommonFlags) => {
      const { train } = await import("../../app/upkeep/measuring/train.ts");
      report(flags, await train(folders, flags, createLog({ logLevel: "info" })), ({ pages, sites }) => [
        `Trained on ${plural(pages, "page")} from ${plural(sites, "site")}.`,
        flags.folds
          ? `Score it with: scrapai eval FOLDER --folds ${flags.output}`
          : `Use it with the setting LEARNED_MODEL: ${flags.output}`,
      ]);
    });
}
