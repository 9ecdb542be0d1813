// Trains the models that choose a title, an author and a date among a page's candidates.
import type { Label } from "../eval/corpus.ts";
import { FIELDS, LABEL_KEYS, MATCHES, markupHasDate, type ScoredField } from "../eval/field-scores.ts";
import type { StoredForest } from "../extract/learned/forest.ts";
import { authorCandidates } from "../extract/metadata/author.ts";
import { dateCandidates } from "../extract/metadata/date.ts";
import { titleCandidates } from "../extract/metadata/title.ts";
import type { Page } from "../html/page.ts";
import { type TrainingRow, trainForest } from "./boosting.ts";

const CANDIDATES = { title: titleCandidates, author: authorCandidates, date: dateCandidates };
const OPTIONS = {
  trees: 150,
  leaves: 14,
  rate: 0.05,
  featureShare: 0.5,
  rowsPerTree: 20_000,
  minLeafWeight: 1.5,
  l2: 3,
};
/** With fewer labelled pages than this, a field is better left to the model in the package. */
const MIN_PAGES = 200;

export type FieldSamples = Record<ScoredField, TrainingRow[]>;

export function fieldSamplesOf(page: Page, label: Label): FieldSamples {
  const samplesOf = (field: ScoredField): TrainingRow[] => {
    const wanted = label[LABEL_KEYS[field]];
    // Labellers often leave a product's or a service's declared date out, and users want it all the same.
    if (wanted === undefined || (!wanted && field === "date" && markupHasDate(page.html))) return [];
    return CANDIDATES[field](page).map(({ value, features }) => ({
      values: new Float32Array(features),
      offset: 0,
      target: Number(Boolean(wanted) && MATCHES[field](value, wanted ?? "")),
      weight: 1,
    }));
  };
  return { title: samplesOf("title"), author: samplesOf("author"), date: samplesOf("date") };
}

export function trainFields(pages: readonly FieldSamples[]): Partial<Record<ScoredField, StoredForest>> {
  const trainable = FIELDS.filter(
    (field) => pages.filter((samples) => samples[field].some(({ target }) => target > 0)).length >= MIN_PAGES,
  );
  const train = (samples: TrainingRow[]) => trainForest(samples, { ...OPTIONS, width: samples[0]?.values.length ?? 0 });
  return Object.fromEntries(trainable.map((field) => [field, train(pages.flatMap((samples) => samples[field]))]));
}
