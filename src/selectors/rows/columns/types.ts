// Gives a column a type, and the processors that make it. A type is chosen only if every value fits it.
import { findDate } from "../../../extract/metadata/date-text/find-date.ts";
import { holdsForMost } from "../../counting.ts";
import type { ColumnType } from "./column-types.ts";
import { isPrice } from "./prices.ts";

/** A processor as a spider file has it. */
export type WrittenStep = string | { type: string; [option: string]: unknown };

export interface Typing {
  type: ColumnType;
  processors: WrittenStep[];
  /** The word beside each number, such as "reviews". */
  unit?: string | undefined;
}

const TEXT: Typing = { type: "text", processors: [] };
/** Digits that are no amount. As a number, version 3.10 would be 3.1. */
const CODE_NAME =
  /(?:^|_)(?:id|sku|isbn|ean|gtin|upc|mpn|code|zip|postcode|phone|tel|fax|version|release|model|section|ref)(?:_|$)/;
/** What stands in a cell that has no value. */
const NO_VALUE = /^(?:[\p{Pd}?]*|n\/?a)$/iu;
const ONE_NUMBER = /^(?<before>\D*?)(?<digits>[.]?\d+(?:[.,'’]\d+|[ \u00a0\u202f]\d{3}(?!\d))*)(?<after>\D*)$/;
const SCALE = /^\s?(?:[kmb]|bn|mn|thousand|million|billion)\b/i;
const SPACED_CENTS = /\d ?[.,] \d|\d [.,]\d/;
const READS_BOTH_WAYS = /^[1-9]\d{0,2}[.,]\d{3}$/;
const MAX_UNIT_CHARS = 20;
const MAX_DATE_CHARS = 45;
/** A weekday, a month, and words such as "Posted" or "UTC". */
const MAX_DATE_WORDS = 4;
const NUMERIC_DATE = /(?<![\d./-])(\d{1,2})([/-])(\d{1,2})\2\d{4}(?!\d)/;
const MONTHS = 12;

function decimalMarkOf(language: string | undefined): string {
  try {
    return (1.5).toLocaleString(language ?? "en").includes(",") ? "," : ".";
  } catch {
    return ".";
  }
}

/** `1.299` reads both ways. The column's other values settle that, or else the page's language. */
function numberStep(numerals: readonly string[], isMoney: boolean, language: string | undefined): WrittenStep {
  const proven = numerals.map((digits) => /([.,])(?:\d{1,2}|\d{4,})$|^0?([.,])\d+$/.exec(digits)).find(Boolean);
  const mayBeMisread = numerals.some((digits) => READS_BOTH_WAYS.test(digits));
  const decimal = proven?.[1] ?? proven?.[2] ?? (mayBeMisread && !isMoney ? decimalMarkOf(language) : undefined);
  return decimal && (mayBeMisread || !isMoney) ? { type: "number", decimal } : "number";
}

function asNumbers(values: readonly string[], name: string, language: string | undefined): Typing | undefined {
  const isMoney = holdsForMost(values, isPrice);
  const isSpaced = isMoney && values.some((value) => SPACED_CENTS.test(value));
  const parts = values.map((value) => ONE_NUMBER.exec(isSpaced ? value.replaceAll(" ", "") : value)?.groups);
  if (!parts.every((part) => part !== undefined) || CODE_NAME.test(name)) return undefined;
  const numerals = parts.map(({ digits = "" }) => digits);
  const isCode = (digits: string) => /^0\d|^\d{16}|[.,]\d{1,2}[.,]\d{1,2}$|\.\d+\.\d{1,2}$/.test(digits);
  if (numerals.some(isCode) || parts.some(({ after = "" }) => SCALE.test(after))) return undefined;
  const step = numberStep(numerals, isMoney, language);
  if (isMoney) {
    const currencies = new Set(values.map((value) => /\p{Sc}/u.exec(value)?.[0]).filter(Boolean));
    const joining = isSpaced ? [{ type: "replace", old: " ", new: "" }] : [];
    return currencies.size > 1 ? undefined : { type: "price", processors: [...joining, step] };
  }
  // Only words that are the same beside every number can be dropped. `5 mi` and `800 ft` stay text.
  const words = parts.map(({ before = "", after = "" }) => `${before.replace(/[-−+]$/, "")}|${after}`.toLowerCase());
  const surroundings = new Set(words.map((text) => text.replace(/s\b/g, "")));
  const [around = ""] = words.toSorted((one, other) => other.length - one.length);
  const isPartOfWord = /\p{L}\p{Pd}?\|/u.test(around);
  if (surroundings.size > 1 || around.length > MAX_UNIT_CHARS || isPartOfWord || /\bago\b/.test(around))
    return undefined;
  return { type: "number", processors: [step], unit: around.match(/\p{L}{3,}/gu)?.join(" ") };
}

/** A number above 12 proves whether `03/04/2025` has its day or its month first. */
function dateLanguageOf(values: readonly string[], declared: string | undefined): string | undefined {
  const dates = values.flatMap((value) => [NUMERIC_DATE.exec(value) ?? []]);
  if (dates.some(([, first]) => Number(first) > MONTHS)) return "en-gb";
  return dates.some(([, , , second]) => Number(second) > MONTHS) ? "en-us" : declared;
}

function asDates(values: readonly string[], name: string, declared: string | undefined): Typing | undefined {
  const language = dateLanguageOf(values, declared);
  const isOneDate = (value: string) =>
    value.length <= MAX_DATE_CHARS &&
    (value.match(/\p{L}{2,}/gu)?.length ?? 0) <= MAX_DATE_WORDS &&
    (value.match(/(?<![\d+-])\d{4}(?!\d)|^\d{4}/g)?.length ?? 0) <= 1 &&
    !/\d\s?(?:–|—| - | to )\s?[\p{L}\d]|\p{L} \d\d?-\d\d?\b|^\d\d?-\d\d? \p{L}/u.test(value) &&
    findDate(value, language) !== undefined;
  if (/version/.test(name) || !values.every(isOneDate)) return undefined;
  const needsLanguage = values.some(
    (value) => NUMERIC_DATE.test(value) || findDate(value) !== findDate(value, language),
  );
  const step = language && needsLanguage ? { type: "parse_datetime", languages: [language] } : "parse_datetime";
  return { type: "date", processors: [step] };
}

/** `name` is what the page calls the column, if anything. `language` is the page's. */
export function typingOf(allValues: readonly string[], name: string, language: string | undefined): Typing {
  const values = [...new Set(allValues)].filter((value) => !NO_VALUE.test(value));
  if (values.length === 0) return TEXT;
  return asDates(values, name, language) ?? asNumbers(values, name, language) ?? TEXT;
}
