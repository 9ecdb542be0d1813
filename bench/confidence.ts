import { atMost, built, type Verdict } from "./harness.ts";

const { learnFromExamples } = await built("authoring/fields/examples.js");
const { readCorpus, readHtml } = await built("eval/corpus.js");
const { evaluate } = await built("extract/fields/evaluate.js");
const { Page } = await built("html/page.js");
const { squeezed } = await built("selectors/likeness.js");
const { directive } = await built("spider/directives.js");

const EXAMPLES_PER_FIELD = 3;
/** The share of a site's pages that stand for `new`'s sample. The selector is scored on the rest. */
const SAMPLED_SHARE = 1 / 3;
const BIN_EDGES = [0, 0.5, 0.7, 0.9, 1];
const MAX_CALIBRATION_ERROR = 0.1;

interface FieldsPage {
  page: { document: unknown };
  fields: Record<string, string[] | null>;
}

interface Trial {
  confidence: number;
  /** The share of the unsampled pages on which the field was exactly right. */
  accuracy: number;
}

function sitesIn(folder: string): FieldsPage[][] {
  const sites = new Map<string, FieldsPage[]>();
  for (const labelled of readCorpus(folder).pages) {
    const page = { page: new Page(readHtml(labelled), labelled.url), fields: labelled.label.fields ?? {} };
    sites.set(labelled.site, [...(sites.get(labelled.site) ?? []), page]);
  }
  return [...sites.values()];
}

/** The first page shows the example. Nothing if it has no single value, or if `new` would refuse it. */
function trialOf(field: string, [first, ...others]: FieldsPage[]): Trial[] {
  const values = first?.fields[field];
  if (!first || values?.length !== 1) return [];
  const sampled = others.slice(0, Math.ceil((others.length + 1) * SAMPLED_SHARE)).map(({ page }) => page);
  const unsampled = others.slice(sampled.length);
  const learned = learnFromExamples(field, [{ page: first.page, value: values[0] }], sampled);
  if (!learned || unsampled.length === 0) return [];
  const extract = { value: directive.parse(learned.directive) };
  const isRight = ({ page, fields }: FieldsPage) =>
    squeezed(evaluate(page, page.document, extract).value ?? "") === squeezed(fields[field]?.join("") ?? "");
  return [{ confidence: learned.estimate.confidence, accuracy: unsampled.filter(isRight).length / unsampled.length }];
}

function trialsOn(pages: FieldsPage[]): Trial[] {
  return Array.from({ length: EXAMPLES_PER_FIELD }, (_, turn) => {
    const start = Math.floor((turn * pages.length) / EXAMPLES_PER_FIELD);
    const rotated = [...pages.slice(start), ...pages.slice(0, start)];
    return Object.keys(pages[0]?.fields ?? {}).flatMap((field) => trialOf(field, rotated));
  }).flat();
}

const meanOf = (trials: Trial[], key: keyof Trial) =>
  trials.reduce((sum, trial) => sum + trial[key], 0) / (trials.length || 1);

const describe = (trials: Trial[]) =>
  `${trials.length} fields, ${meanOf(trials, "confidence").toFixed(2)} sure, ${meanOf(trials, "accuracy").toFixed(2)} right`;

/** Whether the fields that `new --example` calls 80% sure are right on 80% of the pages that it has not seen. */
export async function confidence(): Promise<Verdict[]> {
  const folder = process.env.BENCH_FIELDS;
  if (!folder)
    throw new Error("set BENCH_FIELDS to a corpus whose labels have `fields`, with many pages of each site.");
  const trials = sitesIn(folder).flatMap(trialsOn);
  let error = 0;
  for (const [index, to] of BIN_EDGES.slice(1).entries()) {
    const from = BIN_EDGES[index] ?? 0;
    const bin = trials.filter((trial) => trial.confidence >= from && trial.confidence < to);
    console.log(`${from} to ${to}: ${describe(bin)}`);
    error += (bin.length / trials.length) * Math.abs(meanOf(bin, "confidence") - meanOf(bin, "accuracy"));
  }
  console.log(`all: ${describe(trials)}`);
  return [atMost("the gap between how sure and how right", error, MAX_CALIBRATION_ERROR)];
}
