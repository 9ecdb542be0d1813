// Compares a fresh sample of one kind of item with the spider's history.

import { type ItemValues, isBlank } from "../../core/item.ts";
import { startOf } from "../../core/well-formed.ts";
import type { Spider } from "../../spider/spider.ts";
import { alteredPairs, isMost } from "./alteration.ts";
import { type PastItem, shareWith, usualMarks, whileItWorked } from "./history.ts";
import { type Mark, marksOf, watchedFields } from "./marks.ts";

export interface Finding {
  check: "schema_coverage" | "crawling" | "extraction" | "drift" | "access" | "quiet" | "coverage" | "loss";
  /** The field, or `source`, that it is about. */
  field?: string;
  message: string;
}

/** A stored item, and what its page gives now. */
export interface Pair {
  past: PastItem;
  now: ItemValues;
}

/** With some ten tests a spider, this keeps false alarms under one check in a hundred. */
const SIGNIFICANCE = 0.001;
const MIN_HISTORY = 5;
const MIN_FRESH = 2;
const EXAMPLE_CHARS = 60;

/** The chance of at most `hits` in `tries`, when the rate is known only from `seen` in `of` (beta-binomial, Jeffreys prior). */
export function chanceOfSoFew(hits: number, tries: number, seen: number, of: number): number {
  const [yes, no] = [seen + 0.5, of - seen + 0.5];
  let term = 1;
  for (let index = 0; index < tries; index++) term *= (no + index) / (yes + no + index);
  let sum = term;
  for (let count = 0; count < hits; count++) {
    term *= ((tries - count) / (count + 1)) * ((yes + count) / (no + tries - count - 1));
    sum += term;
  }
  return sum;
}

export const isTooFew = (hits: number, tries: number, seen: number, of: number) =>
  tries >= MIN_FRESH &&
  of >= MIN_HISTORY &&
  hits / tries <= seen / of - 0.4 &&
  chanceOfSoFew(hits, tries, seen, of) < SIGNIFICANCE;

function lossFinding(mark: Mark, pages: string): Finding {
  const [, kind, name = ""] = /^(\w+):(.*)$/s.exec(mark) ?? [];
  if (kind === "source")
    return { check: "drift", field: "source", message: `${name} no longer wins on ${pages}; a fallback does` };
  return {
    check: "drift",
    field: name,
    message:
      kind === "field" ? `${name} is empty on ${pages}` : `the selector for ${name} no longer matches on ${pages}`,
  };
}

function* lostMarks(history: PastItem[], pairs: Pair[], fresh: ItemValues[], spider: Spider): Generator<Finding> {
  const has = (item: ItemValues, mark: Mark) => marksOf(item, spider).has(mark);
  for (const mark of usualMarks(history)) {
    const had = pairs.filter(({ past }) => past.marks.has(mark));
    const lost = had.filter(({ now }) => !has(now, mark)).length;
    const [before, hits] = [whileItWorked(history, mark), fresh.filter((item) => has(item, mark)).length];
    const usual = shareWith(before, mark);
    if (isMost(lost, had.length)) yield lossFinding(mark, `${lost} of ${had.length} pages that had it`);
    else if (isTooFew(hits, fresh.length, usual * before.length, before.length))
      yield lossFinding(
        mark,
        `${fresh.length - hits} of ${fresh.length} new pages, against ${Math.round((1 - usual) * 100)}% before`,
      );
  }
}

function* alteredFields(pairs: Pair[], spider: Spider): Generator<Finding> {
  const values = pairs.map(({ past, now }) => [past.values, now].map((item) => watchedFields(item, spider)));
  const shown = (value: unknown) => JSON.stringify(startOf(String(value), EXAMPLE_CHARS));
  for (const name of new Set(values.flatMap(([before]) => Object.keys(before ?? {})))) {
    const both = values
      .map(([before, after]) => ({ before: before?.[name] ?? null, after: after?.[name] ?? null }))
      .filter(({ before, after }) => !isBlank(before) && !isBlank(after));
    const altered = alteredPairs(name, both);
    if (!isMost(altered.length, both.length)) continue;
    const [before, after] = [String(altered[0]?.before), String(altered[0]?.after)];
    const change =
      before.length > EXAMPLE_CHARS
        ? `${before.length} characters became ${after.length}`
        : `${shown(before)} became ${shown(after)}`;
    yield {
      check: "drift",
      field: name,
      message: `${name} differs on ${altered.length} of ${both.length} stored pages, e.g. ${change}`,
    };
  }
}

function* shortContent(history: PastItem[], fresh: ItemValues[]): Generator<Finding> {
  const lengths = history.flatMap(({ values }) => values.content?.length || []).sort((a, b) => a - b);
  const floor = (lengths[Math.floor(lengths.length / 10)] ?? 0) / 2;
  const long = fresh.filter(({ content }) => (content?.length ?? 0) >= floor).length;
  if (!isTooFew(long, fresh.length, lengths.filter((length) => length >= floor).length, lengths.length)) return;
  yield {
    check: "drift",
    field: "content",
    message: `content is under ${Math.round(floor)} characters on ${fresh.length - long} of ${fresh.length} new pages; the usual length is ${lengths[lengths.length >> 1]}`,
  };
}

/** `fresh` are items from pages that were never stored. Each field is named once. */
export function driftFindings(
  history: PastItem[],
  pairs: Pair[],
  comparable: Pair[],
  fresh: ItemValues[],
  spider: Spider,
): Finding[] {
  const all = [
    ...lostMarks(history, pairs, fresh, spider),
    ...alteredFields(comparable, spider),
    ...shortContent(history, fresh),
  ];
  return all.filter(({ field }, index) => all.findIndex((finding) => finding.field === field) === index);
}
