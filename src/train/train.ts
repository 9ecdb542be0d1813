import type { LabelledPage } from "../eval/corpus.ts";
import { MODEL_FORMAT, modelOf, type StoredModel, storedLexicon } from "../extract/learned/model.ts";
import type { Page } from "../html/page.ts";
import type { TrainingRow } from "./boosting.ts";
import { type ExamplePage, exampleOf } from "./examples.ts";
import { trainAdapter, trainContent } from "./train-content.ts";
import { type FieldSamples, fieldSamplesOf, trainFields } from "./train-fields.ts";
import { articleSamplesOf, trainWalls } from "./train-walls.ts";

export interface TrainingPage extends ExamplePage {
  fields: FieldSamples;
  notWall: TrainingRow[];
}

/** A folder with a tenth of the largest one's pages counts twice for each, so that its kind of page is not drowned. */
const BALANCING_POWER = 0.3;

export function trainingPage(page: Page, labelled: LabelledPage, shareOfLargestFolder: number): TrainingPage {
  const example = exampleOf(page, labelled);
  const weights = example.weights.map((weight) => weight * shareOfLargestFolder ** -BALANCING_POWER);
  return {
    ...example,
    weights,
    fields: fieldSamplesOf(page, labelled.label),
    notWall: articleSamplesOf(page, labelled.label),
  };
}

/** `fallback` gives the parts for which there are too few examples. */
export function trainFromScratch(
  pages: readonly TrainingPage[],
  wallSamples: TrainingRow[],
  fallback: () => StoredModel,
): StoredModel {
  const { lexicons, first, second } = trainContent(pages);
  const trained = trainFields(pages.map(({ fields }) => fields));
  const {
    title = fallback().forests.title,
    author = fallback().forests.author,
    date = fallback().forests.date,
  } = trained;
  const walls =
    wallSamples.length > 0
      ? trainWalls([...wallSamples, ...pages.flatMap(({ notWall }) => notWall)])
      : fallback().forests.walls;
  return {
    format: MODEL_FORMAT,
    lexicons: {
      text: storedLexicon(lexicons.text),
      names: storedLexicon(lexicons.names),
      cues: storedLexicon(lexicons.cues),
      types: lexicons.types.map(storedLexicon),
    },
    forests: { first, second, title, author, date, walls },
  };
}

export function adapt(pages: readonly TrainingPage[], base: StoredModel): StoredModel {
  return { ...base, forests: { ...base.forests, adapter: trainAdapter(pages, modelOf(base)) } };
}
