import { z } from "zod";
import { ConfigError, PageError } from "../../../core/errors.ts";
import { readInputFile } from "../../../core/input.ts";
import { MAX_PAGE_BYTES } from "../../../core/limits.ts";
import type { Log } from "../../../core/log.ts";
import { filesByStem, readHtml } from "../../../eval/corpus.ts";
import { PACKAGED_MODEL, readStoredModel } from "../../../extract/learned/model.ts";
import { decodeHtml } from "../../../html/decode.ts";
import { Page } from "../../../html/page.ts";
import { foldOf } from "../../../train/folds.ts";
import { adapt, type TrainingPage, trainFromScratch, trainingPage } from "../../../train/train.ts";
import { WALL_PREFIXES, wallSamplesOf } from "../../../train/train-walls.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { type Context, stream } from "../../runtime/use-case.ts";
import { readLabelled } from "./read-labelled.ts";

const input = z.object({
  folders: z.array(z.string()).min(1).describe("Folders of labelled pages."),
  fromScratch: z.boolean().default(false).describe("Train a whole model, instead of adapting the one in the package."),
  walls: z.string().optional().describe("A folder of example walls. Without it, the package's wall model is kept."),
  folds: z.int().min(2).optional().describe("Train this many models, each without some of the sites."),
});

const output = z.object({
  fold: z.int().nullable().describe("From 0. Null for a model that has seen every site."),
  model: z.string().describe("The text of a file for LEARNED_MODEL."),
  pages: z.int().describe("In all the folders."),
  sites: z.int(),
});

/** A model is about to be trained on so many pages. */
export interface TrainingProgress {
  fold: number | null;
  pages: number;
}

function readPages(folders: string[], log: Log): TrainingPage[] {
  const corpora = folders.map((folder) => readLabelled(folder, log));
  const largest = Math.max(...corpora.map(({ length }) => length));
  const pages = corpora.flatMap((corpus) =>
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
  if (pages.some(({ targets }) => targets.some((target) => target > 0))) return pages;
  throw new ConfigError({
    file: folders.join(", "),
    problem: "no label's text was found on its page",
    fix: "Check that each label is the text of its own page.",
  });
}

function readWalls(folder: string) {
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

/** The pages that each model learns from. */
function trainingSets(pages: TrainingPage[], folds: number | undefined) {
  if (folds === undefined) return [{ fold: null, used: pages }];
  return Array.from({ length: folds }, (_, fold) => ({
    fold,
    used: pages.filter(({ site }) => foldOf(site, folds) !== fold),
  }));
}

async function* train(
  runtime: Runtime,
  { folders, fromScratch, walls, folds }: z.output<typeof input>,
  { log, onProgress }: Context<TrainingProgress>,
) {
  const { optionName } = runtime;
  if (walls !== undefined && !fromScratch)
    throw new ConfigError({
      key: optionName("walls"),
      problem: `it needs ${optionName("fromScratch")}`,
      fix: "Add that.",
    });
  const wallSamples = walls === undefined ? [] : readWalls(runtime.path(walls));
  const pages = readPages(
    folders.map((folder) => runtime.path(folder)),
    log,
  );
  const sites = new Set(pages.map(({ site }) => site)).size;
  if (folds !== undefined && sites < folds)
    throw new ConfigError({
      key: optionName("folds"),
      problem: `the pages come from ${sites} sites, too few for ${folds} folds`,
      fix: "Label more sites, or score the model on another folder.",
    });
  const packaged = () => readStoredModel(PACKAGED_MODEL);
  for (const { fold, used } of trainingSets(pages, folds)) {
    onProgress({ fold, pages: used.length });
    const model = fromScratch ? trainFromScratch(used, wallSamples, packaged) : adapt(used, packaged());
    yield { fold, model: `${JSON.stringify(model)}\n`, pages: pages.length, sites };
  }
}

/** The same folders, in the same order, give the same models. */
export const trainModels = stream({ input, output }, train);
