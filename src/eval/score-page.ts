import { isDeepStrictEqual } from "node:util";
import type { Json, JsonObject } from "../core/article.ts";
import type { Reason } from "../core/outcomes.ts";
import type { PageRecord, RecordType } from "../core/records.ts";
import type { Block } from "../html/block.ts";
import type { Page } from "../html/page.ts";
import { collapse } from "../html/tree.ts";
import type { Label, LabelledPage } from "./corpus.ts";
import { FIELDS, LABEL_KEYS, MATCHES } from "./field-scores.ts";
import { type RecordScores, scoreRecord } from "./record-scores.ts";
import { type StructureScores, scoreStructures } from "./structure.ts";
import {
  bagOverlap,
  jaccard,
  longestCommonSubsequence,
  type Overlap,
  overlapOf,
  shingles,
  TOKENIZERS,
  type Tokens,
} from "./text-scores.ts";

/** What a tool made of a page. A page that it gave nothing for has empty text. A field that it never gives is absent. */
export interface Prediction {
  content: string;
  markdown: string;
  title?: string | null | undefined;
  author?: string | null | undefined;
  date?: string | null | undefined;
  fields?: JsonObject | undefined;
  record?: PageRecord | null | undefined;
  failure?: Reason | undefined;
  ms?: number | undefined;
}

export interface ScoringOptions {
  tokens: Tokens;
  /** For labels that begin with the title. */
  withTitle: boolean;
}

/** `spurious` and `absent` are for a label that says that the page has no such value. */
export type FieldVerdict = "right" | "wrong" | "spurious" | "absent";

export interface TextScores extends Overlap {
  jaccard: number;
  rougeL: number;
  /** Each is absent where it has no denominator. */
  shingle: { precision: number | undefined; recall: number | undefined };
  structure: StructureScores;
}

export interface PageScore {
  page: LabelledPage;
  text: TextScores | undefined;
  snippets: { hits: number; misses: number; falseHits: number };
  fields: Record<string, FieldVerdict>;
  record: RecordScores;
  /** Of the record that the page was given, whether or not one is labelled. */
  recordType: RecordType | undefined;
  failure: Reason | undefined;
  ms: number | undefined;
}

/** What the page's own HTML tells the scorer. */
export interface ScoringFacts {
  parsed: Page;
  structures: Block[];
  markupHasDate: boolean;
}

export function scoredText({ title, content }: Prediction, { withTitle }: ScoringOptions): string {
  return withTitle && title ? `${title}\n${content}` : content;
}

function textScores(given: string, wanted: string, tokens: Tokens): Omit<TextScores, "structure"> {
  const split = TOKENIZERS[tokens];
  const ours = split(given.toLowerCase());
  const theirs = split(wanted.toLowerCase());
  const ourShingles = shingles(split(given));
  const theirShingles = shingles(split(wanted));
  const { precision, recall } = bagOverlap(ourShingles, theirShingles);
  return {
    ...bagOverlap(ours, theirs),
    jaccard: jaccard(TOKENIZERS.whitespace(given), TOKENIZERS.whitespace(wanted)),
    rougeL: overlapOf(longestCommonSubsequence(ours, theirs), ours.length, theirs.length).f1,
    shingle: {
      precision: ourShingles.length > 0 ? precision : undefined,
      recall: theirShingles.length > 0 ? recall : undefined,
    },
  };
}

function tidied(value: Json): Json {
  if (Array.isArray(value)) return value.map(tidied);
  return typeof value === "object" ? value : collapse(String(value));
}

function fieldVerdicts(
  prediction: Prediction,
  label: Label,
  { markupHasDate }: ScoringFacts,
): Record<string, FieldVerdict> {
  const verdict = <T>(
    given: T | null | undefined,
    wanted: T | null,
    matches: (given: T, wanted: T) => boolean,
  ): FieldVerdict => {
    const isGiven = given !== null && given !== undefined && given !== "";
    if (wanted === null || wanted === "") return isGiven ? "spurious" : "absent";
    return isGiven && matches(given, wanted) ? "right" : "wrong";
  };
  const core = FIELDS.flatMap((field) => {
    const wanted = label[LABEL_KEYS[field]];
    if (wanted === undefined || prediction[field] === undefined || (field === "date" && !wanted && markupHasDate))
      return [];
    return [[field, verdict(prediction[field], wanted, MATCHES[field])] as const];
  });
  const own = Object.entries((prediction.fields && label.fields) ?? {}).map(
    ([name, wanted]) =>
      [
        name,
        verdict(prediction.fields?.[name], wanted as Json, (a, b) => isDeepStrictEqual(tidied(a), tidied(b))),
      ] as const,
  );
  return Object.fromEntries([...own, ...core]);
}

/** Where the labelled fields are a record's, those that the article lacks are not held against it too. */
function withoutRecordFields(label: Label, { fields = {} }: Prediction): Label {
  const own = Object.entries(label.fields ?? {}).filter(([name]) => Object.hasOwn(fields, name));
  return { ...label, fields: Object.fromEntries(own) };
}

export function scorePage(
  page: LabelledPage,
  facts: ScoringFacts,
  prediction: Prediction,
  options: ScoringOptions,
): PageScore {
  const { label } = page;
  const given = scoredText(prediction, options);
  const flat = collapse(given);
  const found = (snippets: Label["with"]) =>
    snippets?.filter((snippet) => flat.includes(collapse(snippet))).length ?? 0;
  const hits = found(label.with);
  const record = prediction.record === undefined ? {} : scoreRecord(prediction.record, label, facts.parsed);
  const isOfRecord = Object.keys(record).length > 0;
  return {
    page,
    text:
      label.main_content === undefined
        ? undefined
        : {
            ...textScores(given, label.main_content ?? "", options.tokens),
            structure: scoreStructures(facts.structures, prediction.markdown),
          },
    snippets: { hits, misses: (label.with?.length ?? 0) - hits, falseHits: found(label.without) },
    fields: fieldVerdicts(prediction, isOfRecord ? withoutRecordFields(label, prediction) : label, facts),
    record,
    recordType: prediction.record?.type,
    failure: prediction.failure,
    ms: prediction.ms,
  };
}
