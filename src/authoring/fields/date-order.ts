// Settles whether a site's `03/04/2025` is in March or in April, which one page alone cannot tell.
import { textOf } from "../../extract/custom.ts";
import { findDate } from "../../extract/metadata/date-text/find-date.ts";
import { declaredLanguage } from "../../extract/metadata/markup/meta-tags.ts";
import type { Page } from "../../html/page.ts";
import { countOf } from "../../selectors/counting.ts";
import { firstMatch } from "../../selectors/custom-fields.ts";

export interface ProvenDateOrder {
  first: "day" | "month";
  /** A language in which dates are read in that order. */
  language: string;
  /** How many pages have a number above 12, which can only be a day. */
  proofs: number;
}

interface NumericDate {
  page: Page;
  first: number;
  second: number;
}

const NUMERIC_DATE = /(?<![\d./-])(\d{1,2})([/-])\s?(\d{1,2})\2\s?\d{4}(?!\d)/;
const MONTHS = 12;
const AMBIGUOUS_DATE = "03/04/2025";

/** Undefined if the element has no such date, or has a `datetime`, which leaves no doubt. */
function numericDateIn(css: string, page: Page): NumericDate | undefined {
  const element = firstMatch(css, page);
  if (findDate(element?.attribs.datetime ?? "") !== undefined) return undefined;
  const [, first, _separator, second] = NUMERIC_DATE.exec(textOf(element) ?? "") ?? [];
  return first ? { page, first: Number(first), second: Number(second) } : undefined;
}

/** Undefined if no date proves an order, or if some prove each. */
function provenOrder(dates: NumericDate[]): ProvenDateOrder | undefined {
  const dayFirst = countOf(dates, ({ first }) => first > MONTHS);
  const monthFirst = countOf(dates, ({ second }) => second > MONTHS);
  if (dayFirst > 0 && monthFirst === 0) return { first: "day", language: "en-GB", proofs: dayFirst };
  if (monthFirst > 0 && dayFirst === 0) return { first: "month", language: "en-US", proofs: monthFirst };
  return undefined;
}

/** Undefined unless the dates in the element prove an order, and the pages' language suggests the other. */
export function unexpectedDateOrder(css: string, pages: readonly Page[]): ProvenDateOrder | undefined {
  const dates = pages.flatMap((page) => numericDateIn(css, page) ?? []);
  const order = provenOrder(dates);
  if (!order) return undefined;
  const readIn = (language: string | undefined) => findDate(AMBIGUOUS_DATE, language?.toLowerCase());
  const wouldBeMisread = ({ page }: NumericDate) => readIn(declaredLanguage(page)) !== readIn(order.language);
  return dates.some(wouldBeMisread) ? order : undefined;
}
