// Settles whether a site's `03/04/2025` is in March or in April, which one page alone cannot tell.
import { textOf } from "../../extract/custom.ts";
import { findDate } from "../../extract/metadata/dates.ts";
import { declaredLanguage } from "../../extract/metadata/meta-tags.ts";
import type { Page } from "../../html/page.ts";
import { selectorOf } from "../../selectors/custom-fields.ts";

export interface DateOrder {
  first: "day" | "month";
  /** One in which dates are read in that order. */
  language: string;
  /** The pages with a number above 12, which can only be a day. */
  proofs: number;
}

const NUMERIC_DATE = /(?<![\d./-])(\d{1,2})([/-])\s?(\d{1,2})\2\s?\d{4}(?!\d)/;
const MONTHS = 12;

/** Nothing unless the dates in the element prove an order, and the pages' language suggests the other. */
export function unexpectedDateOrder(css: string, pages: readonly Page[]): DateOrder | undefined {
  const dates = pages.flatMap((page) => {
    const [match] = selectorOf(css).select(page.document, 1);
    const isExplicit = typeof match === "object" && findDate(match.attribs.datetime ?? "") !== undefined;
    const [, first, , second] = (!isExplicit && NUMERIC_DATE.exec(textOf(match) ?? "")) || [];
    return first ? { page, first: Number(first), second: Number(second) } : [];
  });
  const [dayFirst, monthFirst] = [
    dates.filter(({ first }) => first > MONTHS).length,
    dates.filter(({ second }) => second > MONTHS).length,
  ];
  if (dayFirst > 0 === monthFirst > 0) return undefined;
  const order: DateOrder =
    dayFirst > 0
      ? { first: "day", language: "en-GB", proofs: dayFirst }
      : { first: "month", language: "en-US", proofs: monthFirst };
  const read = (language: string | undefined) => findDate("03/04/2025", language?.toLowerCase());
  return dates.some(({ page }) => read(declaredLanguage(page)) !== read(order.language)) ? order : undefined;
}
