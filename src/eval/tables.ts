// The tables of an evaluation, as rows of text, for the terminal and the report alike.
import { RECORD_TYPES } from "../core/records.ts";
import { STRUCTURES } from "./structure.ts";
import type { Result } from "./summary.ts";

export interface ScoreTable {
  title: string;
  /** The first is the header. */
  rows: string[][];
}

type ScoreColumn = [heading: string, cell: (result: Result) => string];

const NONE = "-";

export const figure = (value: number | null | undefined) =>
  value === null || value === undefined ? NONE : value.toFixed(3);
const percent = (value: number | null | undefined) =>
  value === null || value === undefined ? NONE : `${(value * 100).toFixed(1)}%`;
const signed = (value: number) => (value < 0 ? "" : "+") + value.toFixed(3);

const countCell = (count: number | undefined, of: number) => (count ? `${count} (${percent(count / of)})` : NONE);

function gainCell({ gain }: Result): string {
  if (!gain?.interval) return NONE;
  const [low, high] = gain.interval;
  return `${signed(gain.f1)} (${signed(low)} to ${signed(high)}${low <= 0 && high >= 0 ? ", noise" : ""})`;
}

/** Columns that no result has a figure for are left out, and so is a table without any. */
function tableOf(title: string, results: Result[], columns: ScoreColumn[]): ScoreTable[] {
  const used = columns.filter(([, cell]) => results.some((result) => cell(result) !== NONE));
  const rows = [
    ["", ...used.map(([heading]) => heading)],
    ...results.map((result) => [result.name, ...used.map(([, cell]) => cell(result))]),
  ];
  return used.length > 0 ? [{ title, rows }] : [];
}

/** A table for each result, since a record has too many fields for one row. */
function recordTable({ name, records }: Result): ScoreTable[] {
  if (!records) return [];
  const rows = Object.entries(records).map(([field, { precision, recall, f1, labelled }]) => [
    field,
    ...[precision, recall, f1].map(figure),
    String(labelled),
  ]);
  return [{ title: `Records of ${name}`, rows: [["", "precision", "recall", "F1", "labelled"], ...rows] }];
}

export function tablesOf(results: Result[]): ScoreTable[] {
  const fields = [...new Set(results.flatMap((result) => Object.keys(result.fields)))];
  const types = Object.entries(results[0]?.by_type ?? {});
  return [
    ...tableOf(results[0]?.median.f1 === null ? "Snippets" : "Words, as means over the pages", results, [
      ["precision", ({ precision }) => figure(precision)],
      ["recall", ({ recall }) => figure(recall)],
      ["F1", ({ f1 }) => figure(f1)],
      ["95% interval", ({ f1_interval }) => f1_interval?.map(figure).join(" to ") ?? NONE],
      ["against the first", gainCell],
      ["ms a page", ({ ms_per_page }) => ms_per_page?.toFixed(1) ?? NONE],
    ]),
    ...tableOf("Other measures", results, [
      ["median P", ({ median }) => figure(median.precision)],
      ["median R", ({ median }) => figure(median.recall)],
      ["median F1", ({ median }) => figure(median.f1)],
      ["Jaccard", ({ jaccard }) => figure(jaccard)],
      ["shingle F1", ({ shingle_f1 }) => figure(shingle_f1)],
      ["ROUGE-L", ({ rouge_l }) => figure(rouge_l)],
      ["snippet F1", ({ snippets }) => figure(snippets?.f1)],
      ["false walls", ({ false_walls }) => (false_walls > 0 ? String(false_walls) : NONE)],
    ]),
    ...tableOf(
      "Structure kept",
      results,
      STRUCTURES.map((name): ScoreColumn => [name, ({ structure }) => percent(structure[name])]),
    ),
    ...tableOf("Fields right, and given where the page has none", results, [
      ...fields.map((name): ScoreColumn => [name, (result) => percent(result.fields[name]?.right)]),
      ...fields.map((name): ScoreColumn => [`spurious ${name}`, (result) => percent(result.fields[name]?.spurious)]),
    ]),
    ...results.flatMap(recordTable),
    ...tableOf(
      "Pages that got a record",
      results,
      RECORD_TYPES.map(
        (type): ScoreColumn => [type, ({ record_types, pages }) => countCell(record_types?.[type], pages)],
      ),
    ),
    ...tableOf(
      "F1 by page type",
      results,
      types.length < 2
        ? []
        : types.map(
            ([type, { pages }]): ScoreColumn => [`${type} (${pages})`, ({ by_type }) => figure(by_type[type]?.f1)],
          ),
    ),
  ];
}
