import { rm } from "node:fs/promises";
import { join } from "node:path";
import { ConfigError, PageError } from "../../../core/errors.ts";
import { namesIn, readInputFile } from "../../../core/input.ts";
import { MAX_PAGE_BYTES } from "../../../core/limits.ts";
import type { Log } from "../../../core/log.ts";
import { filesByStem, readHtml } from "../../../eval/corpus.ts";
import { writeWholeFile } from "../../../export/write-file.ts";
import { PACKAGED_MODEL, readStoredModel } from "../../../extract/learned/model.ts";
import { decodeHtml } from "../../../html/decode.ts";
import { Page } from "../../../html/page.ts";
import type { Sample } from "../../../train/boosting.ts";
import { foldOf } from "../../../train/folds.ts";
import { adapt, type TrainingPage, trainFromScratch, trainingPage } from "../../../train/train.ts";
import { WALL_PREFIXES, wallSamplesOf } from "../../../train/train-walls.ts";
import { FOLD_FILE, foldFile, readLabelled } from "./labelled.ts";

export interface TrainOptions {
  output: string;
  /** Instead of adapting the model in the package. */
  fromScratch?: boolean | undefined;
  /** A folder of example walls. Without it, the wall model is the one in the package. */
  walls?: string | undefined;
  /** Write this many models into the folder `output`, each trained without some of the sites. */
  folds?: number | undefined;
}

export interface TrainReport {
  pages: number;
  sites: number;
  files: string[];
}

function readPages(folders: string[], log: Log): TrainingPage[] {
  const corpora = folders.map((folder) => readLabelled(folder, log));
  const largest = Math.max(...corpora.map(({ length }) => length));
  return corpora.flatMap((corpus) =>
    corpus.flatMap((labelled) => {
      try {
        return trainingPage(new Page(readHtml(labelled), labelled.url), labelled, corpus.length / largest);
      } catch (error) {
        if (!(error instanceof PageError)) throw error;
        log("warning", `${labelled.htmlFile} is left out: ${error.message}`);
        return [];
      }
    }),
  );
}

function readWalls(folder: string): Sample[] {
  const samples = [...filesByStem(folder, /\.html$/i)].flatMap(([stem, file]) => {
    const wall = WALL_PREFIXES[stem.split("--")[0] ?? ""];
    return wall === undefined ? [] : wallSamplesOf(new Page(decodeHtml(readInputFile(file, MAX_PAGE_BYTES))), wall);
  });
  if (samples.length > 0) return samples;
  throw new ConfigError({
    file: folder,
    problem: "it holds no example wall",
    fix: `Name each KIND--NAME.html, with KIND one of: ${Object.keys(WALL_PREFIXES).join(", ")}.`,
  });
}

/** The same folders, in the same order, give the same file. */
export async function train(
  folders: string[],
  { output, fromScratch, folds, walls }: TrainOptions,
  log: Log,
): Promise<TrainReport> {
  if (walls !== undefined && !fromScratch)
    throw new ConfigError({ key: "--walls", problem: "it needs --from-scratch", fix: "Add that." });
  const wallSamples = walls === undefined ? [] : readWalls(walls);
  const pages = readPages(folders, log);
  const sites = new Set(pages.map(({ site }) => site)).size;
  if (!pages.some(({ targets }) => targets.some((target) => target > 0))) {
    throw new ConfigError({
      file: folders.join(", "),
      problem: "no label's text was found on its page",
      fix: "Check that each label is the text of its own page.",
    });
  }
  if (folds !== undefined && sites < folds) {
    throw new ConfigError({
      key: "--folds",
      problem: `the pages come from ${sites} sites, too few for ${folds} folds`,
      fix: "Label more sites, or score the model on another folder.",
    });
  }
  const packaged = () => readStoredModel(PACKAGED_MODEL);
  const jobs =
    folds === undefined
      ? [{ file: output, used: pages }]
      : Array.from({ length: folds }, (_, fold) => ({
          file: foldFile(output, fold),
          used: pages.filter(({ site }) => foldOf(site, folds) !== fold),
        }));
  // Models left by a run with more folds would be taken for this one's.
  if (folds !== undefined) for (const name of namesIn(output)) if (FOLD_FILE.test(name)) await rm(join(output, name));
  for (const { file, used } of jobs) {
    log("info", `Training ${file} on ${used.length} pages.`);
    await writeWholeFile(file, [
      JSON.stringify(fromScratch ? trainFromScratch(used, wallSamples, packaged) : adapt(used, packaged())),
      "\n",
    ]);
  }
  return { pages: pages.length, sites, files: jobs.map(({ file }) => file) };
}
