// Sums pages' scores up, in the form that `eval --json` prints.
import { WALL_REASONS } from "../core/outcomes.ts";
import { RECORD_TYPES, type RecordType } from "../core/records.ts";
import { type RecordFigures, recordFigures } from "./record-scores.ts";
import type { FieldVerdict, PageScore, TextScores } from "./score-page.ts";
import { bootstrap, mean, median, sum } from "./statistics.ts";
import { STRUCTURES, type Structure } from "./structure.ts";
import { harmonicMean, overlapOf } from "./text-scores.ts";

type Figure = number | null;
type Interval = [low: number, high: number] | null;

export type Failure = "wall" | "truncation" | "boilerplate kept" | "structure lost";

export interface Scores {
  pages: number;
  precision: Figure;
  recall: Figure;
  /** The mean word F1, or the snippets' F1 where no page has its text labelled. */
  f1: Figure;
  f1_interval: Interval;
  median: Record<"precision" | "recall" | "f1", Figure>;
  jaccard: Figure;
  shingle_f1: Figure;
  rouge_l: Figure;
  snippets: { precision: number; recall: number; f1: number } | null;
  /** The shares of labelled rows, items and listings that keep their shape in the Markdown. */
  structure: Record<Structure, Figure>;
  /** `right` is a share of the pages whose label has a value, and `spurious` of those whose label says there is none. */
  fields: Record<string, { right: Figure; spurious: Figure; labelled: number }>;
  /** By names such as `product.price`. Only where records are labelled. */
  records?: Record<string, RecordFigures> | undefined;
  /** How many pages got a record of each type. Only where any did. */
  record_types?: Partial<Record<RecordType, number>> | undefined;
  /** Pages with labelled text that were rejected as walls. */
  false_walls: number;
  ms_per_page: Figure;
}

export interface BadPage {
  id: string;
  url: string | null;
  f1: number;
  precision: number;
  recall: number;
  failure: Failure;
  message: string | null;
}

export interface Result extends Scores {
  name: string;
  /** Its F1 less that of the first result. An interval that holds 0 is noise. */
  gain: { f1: number; interval: Interval } | null;
  by_type: Record<string, Scores>;
  worst: BadPage[];
}

const WORST_PAGES = 5;
/** A page this near its label in words is bad only if it lost its shape. */
const NEARLY_RIGHT_F1 = 0.95;
const MIN_LABEL_CHARS = 100;

function snippetOverlap(scores: readonly PageScore[]): Scores["snippets"] {
  const total = (key: keyof PageScore["snippets"]) => sum(scores.map(({ snippets }) => snippets[key]));
  const hits = total("hits");
  const isLabelled = scores.some(({ page: { label } }) => label.with?.length || label.without?.length);
  return isLabelled ? overlapOf(hits, hits + total("falseHits"), hits + total("misses")) : null;
}

const textsOf = (scores: readonly PageScore[]) => scores.flatMap(({ text }) => text ?? []);
const f1Of = (scores: readonly PageScore[]) =>
  mean(textsOf(scores).map(({ f1 }) => f1)) ?? snippetOverlap(scores)?.f1 ?? null;
const drawn = (scores: readonly PageScore[], places: number[]) => places.map((place) => scores[place] as PageScore);
const isWall = ({ failure }: PageScore) => failure !== undefined && WALL_REASONS.includes(failure.code);

function fieldScores(scores: readonly PageScore[]): Scores["fields"] {
  const names = new Set(scores.flatMap(({ fields }) => Object.keys(fields)));
  const entries = Array.from(names, (name) => {
    const count = (verdict: FieldVerdict) => scores.filter(({ fields }) => fields[name] === verdict).length;
    const share = (yes: FieldVerdict, no: FieldVerdict) =>
      count(yes) + count(no) === 0 ? null : count(yes) / (count(yes) + count(no));
    return [
      name,
      {
        right: share("right", "wrong"),
        spurious: share("spurious", "absent"),
        labelled: count("right") + count("wrong"),
      },
    ];
  });
  return Object.fromEntries(entries);
}

function recordTypesOf(scores: readonly PageScore[]): Pick<Scores, "record_types"> {
  const counts = RECORD_TYPES.map((type) => [type, scores.filter(({ recordType }) => recordType === type).length]);
  const given = counts.filter(([, count]) => count !== 0);
  return given.length > 0 ? { record_types: Object.fromEntries(given) } : {};
}

function scoresOf(scores: readonly PageScore[]): Scores {
  const texts = textsOf(scores);
  const all = (pick: (text: TextScores) => number | undefined) => texts.flatMap((text) => pick(text) ?? []);
  const precisions = all(({ precision }) => precision);
  const recalls = all(({ recall }) => recall);
  const snippets = snippetOverlap(scores);
  const records = recordFigures(scores.map(({ record }) => record));
  const shingle = (key: "precision" | "recall") => mean(all((text) => text.shingle[key])) ?? 0;
  const shapeKept = (name: Structure) => {
    const labelled = sum(all(({ structure }) => structure[name].labelled));
    return labelled === 0 ? null : sum(all(({ structure }) => structure[name].kept)) / labelled;
  };
  return {
    pages: scores.length,
    precision: mean(precisions) ?? snippets?.precision ?? null,
    recall: mean(recalls) ?? snippets?.recall ?? null,
    f1: f1Of(scores),
    f1_interval: bootstrap(scores.length, (places) => f1Of(drawn(scores, places))),
    median: { precision: median(precisions), recall: median(recalls), f1: median(all(({ f1 }) => f1)) },
    jaccard: mean(all(({ jaccard }) => jaccard)),
    shingle_f1: texts.length === 0 ? null : harmonicMean(shingle("precision"), shingle("recall")),
    rouge_l: mean(all(({ rougeL }) => rougeL)),
    snippets,
    structure: { tables: shapeKept("tables"), lists: shapeKept("lists"), code: shapeKept("code") },
    fields: fieldScores(scores),
    ...(Object.keys(records).length > 0 && { records }),
    ...recordTypesOf(scores),
    false_walls: scores.filter(
      (score) =>
        isWall(score) &&
        ((score.page.label.main_content?.length ?? 0) >= MIN_LABEL_CHARS || score.page.label.with?.length),
    ).length,
    ms_per_page: mean(scores.flatMap(({ ms }) => ms ?? [])),
  };
}

/** Nothing for a page that is right. */
export function diagnose(score: PageScore): BadPage | undefined {
  const { precision, recall, f1 } = score.text ?? snippetOverlap([score]) ?? overlapOf(0, 0, 0);
  const lost = STRUCTURES.filter(
    (name) => score.text && score.text.structure[name].kept < score.text.structure[name].labelled / 2,
  );
  if (f1 === 1 && lost.length === 0) return undefined;
  const hasNothingToFind = score.page.label.main_content === null || score.page.label.main_content === "";
  const byWords = recall <= precision && !hasNothingToFind ? "truncation" : "boilerplate kept";
  const lostOnlyStructure = f1 >= NEARLY_RIGHT_F1 && lost.length > 0;
  const byContent = lostOnlyStructure ? "structure lost" : byWords;
  const failure = isWall(score) ? "wall" : byContent;
  const message = failure === "structure lost" ? lost.join(", ") : (score.failure?.message ?? null);
  return { id: score.page.id, url: score.page.url, f1, precision, recall, failure, message };
}

/** `baseline` has the first result's scores for the same pages. */
export function resultOf(
  name: string,
  scores: readonly PageScore[],
  baseline: readonly PageScore[] | undefined,
): Result {
  const types = [...new Set(scores.flatMap(({ page }) => page.pageType ?? []))].sort();
  const gainOver = (theirs: readonly PageScore[], ours: readonly PageScore[]) =>
    (f1Of(ours) ?? 0) - (f1Of(theirs) ?? 0);
  const interval =
    baseline && bootstrap(scores.length, (places) => gainOver(drawn(baseline, places), drawn(scores, places)));
  return {
    name,
    ...scoresOf(scores),
    gain: baseline ? { f1: gainOver(baseline, scores), interval: interval ?? null } : null,
    by_type: Object.fromEntries(
      types.map((type) => [type, scoresOf(scores.filter(({ page }) => page.pageType === type))]),
    ),
    worst: scores
      .flatMap((score) => diagnose(score) ?? [])
      .sort((a, b) => a.f1 - b.f1)
      .slice(0, WORST_PAGES),
  };
}
