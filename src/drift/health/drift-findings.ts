// Compares a fresh sample of one kind of item with the spider's history.

import { type ItemValues, isBlank } from "../../core/item.ts";
import { startOf } from "../../core/well-formed.ts";
import type { Spider } from "../../spider/spider.ts";
import { alteredPairs, type ValuePair } from "./alteration.ts";
import type { HealthFinding } from "./checkup.ts";
import type { PastItem } from "./history.ts";
import { type ItemMark, marksOf, partsOf, watchedFields } from "./marks.ts";
import { isMost, isTooFew } from "./significance.ts";
import { shareWith, usualMarks, whileItWorked } from "./usual-marks.ts";

/** A stored item, and what its page gives now. */
export interface RevisitedItem {
  past: PastItem;
  now: ItemValues;
}

/** All that is known of one kind of item. */
export interface KindSample {
  history: PastItem[];
  revisited: RevisitedItem[];
  /** Those of `revisited` whose differences cannot be put down to an edit of the spider. */
  comparable: RevisitedItem[];
  /** The items of pages that were never stored. */
  fresh: ItemValues[];
}

const EXAMPLE_CHARS = 60;

/** `pages` says in words where the mark was lost. */
function lostMarkFinding(mark: ItemMark, pages: string): HealthFinding {
  const { type, name } = partsOf(mark);
  if (type === "source") {
    const failure =
      name === "custom" ? "the spider's selectors no longer find" : `the ${name} extractor no longer finds`;
    return { check: "drift", field: "source", message: `${failure} the article on ${pages}, so a fallback reads them` };
  }
  if (type === "record")
    return { check: "drift", field: `record.${name}`, message: `the record has no ${name} on ${pages}` };
  if (type === "field") return { check: "drift", field: name, message: `${name} is empty on ${pages}` };
  return { check: "drift", field: name, message: `the selector for ${name} no longer matches on ${pages}` };
}

/** In words. Nothing if the mark is as common as it was. */
function whereLost(mark: ItemMark, { history, revisited, fresh }: KindSample, spider: Spider): string | undefined {
  const hasMark = (item: ItemValues) => marksOf(item, spider).has(mark);
  const hadMark = revisited.filter(({ past }) => past.marks.has(mark));
  const lost = hadMark.filter(({ now }) => !hasMark(now));
  if (isMost(lost.length, hadMark.length)) return `${lost.length} of ${hadMark.length} stored pages`;

  const earlier = whileItWorked(history, mark);
  const usualShare = shareWith(earlier, mark);
  const onNewPages = { count: fresh.filter(hasMark).length, of: fresh.length };
  if (!isTooFew(onNewPages, { count: usualShare * earlier.length, of: earlier.length })) return undefined;
  const percentWithout = Math.round((1 - usualShare) * 100);
  return `${fresh.length - onNewPages.count} of ${fresh.length} new pages, against ${percentWithout}% before`;
}

function* lostMarks(sample: KindSample, spider: Spider): Generator<HealthFinding> {
  for (const mark of usualMarks(sample.history)) {
    const pages = whereLost(mark, sample, spider);
    if (pages) yield lostMarkFinding(mark, pages);
  }
}

function describeChange(pair: ValuePair): string {
  const before = String(pair.before);
  const after = String(pair.after);
  if (before.length > EXAMPLE_CHARS) return `${before.length} characters became ${after.length}`;
  const quoted = (text: string) => JSON.stringify(startOf(text, EXAMPLE_CHARS));
  return `${quoted(before)} became ${quoted(after)}`;
}

function* alteredFields({ comparable }: KindSample, spider: Spider): Generator<HealthFinding> {
  const pages = comparable.map(({ past, now }) => ({
    before: watchedFields(past.values, spider),
    after: watchedFields(now, spider),
  }));
  for (const field of new Set(pages.flatMap(({ before }) => Object.keys(before)))) {
    const filled = pages
      .map(({ before, after }) => ({ before: before[field] ?? null, after: after[field] ?? null }))
      .filter(({ before, after }) => !isBlank(before) && !isBlank(after));
    const altered = alteredPairs(field, filled);
    if (!isMost(altered.length, filled.length)) continue;
    const example = describeChange(altered[0] as ValuePair);
    const message = `${field} differs on ${altered.length} of ${filled.length} stored pages, e.g. ${example}`;
    yield { check: "drift", field, message };
  }
}

/** A text is short if it has under half the length that nine in ten of the stored ones reach. */
function* shortContent({ history, fresh }: KindSample): Generator<HealthFinding> {
  const lengths = history.flatMap(({ values }) => values.content?.length || []).sort((a, b) => a - b);
  const firstDecile = lengths[Math.floor(lengths.length / 10)] ?? 0;
  const minChars = firstDecile / 2;
  const longNow = fresh.filter(({ content }) => (content?.length ?? 0) >= minChars).length;
  const longBefore = lengths.filter((length) => length >= minChars).length;
  if (!isTooFew({ count: longNow, of: fresh.length }, { count: longBefore, of: lengths.length })) return;
  const usualChars = lengths[Math.floor(lengths.length / 2)];
  yield {
    check: "drift",
    field: "content",
    message: `content is under ${Math.round(minChars)} characters on ${fresh.length - longNow} of ${fresh.length} new pages; the usual length is ${usualChars}`,
  };
}

/** Only the first finding about each field is kept. */
export function driftFindings(sample: KindSample, spider: Spider): HealthFinding[] {
  const all = [...lostMarks(sample, spider), ...alteredFields(sample, spider), ...shortContent(sample)];
  return all.filter(({ field }, index) => all.findIndex((finding) => finding.field === field) === index);
}
