import { findDate } from "../extract/metadata/date-text/find-date.ts";
import { wordOverlap } from "./text-scores.ts";

const dayOf = (text: string) => findDate(text)?.slice(0, "YYYY-MM-DD".length) ?? text;

/** Whether a value counts as the labelled one. */
export const MATCHES = {
  title: (given: string, wanted: string) => wordOverlap(given, wanted).f1 >= 0.9,
  author: (given: string, wanted: string) => wordOverlap(given, wanted).f1 >= 0.8,
  date: (given: string, wanted: string) => dayOf(given) === dayOf(wanted),
};

export type ScoredField = keyof typeof MATCHES;

export const FIELDS = Object.keys(MATCHES) as ScoredField[];
export const LABEL_KEYS = { title: "title", author: "author", date: "publish_date" } as const;

/** Judged on the raw HTML, apart from the code that is being scored. */
export function markupHasDate(html: string): boolean {
  return /datePublished|published_time|<time\b[^>]{0,300}datetime=/i.test(html);
}
