// The ways in which a day is written.
import { type DateClues, isInLanguage, isoDay, namedDay, numberedDay } from "./days.ts";

export interface DaySpelling {
  /** It is matched against text in ASCII digits. */
  pattern: RegExp;
  /** Whether that text is put in small letters first. With the `i` flag, the class of all letters is slow to compile. */
  isInSmallLetters?: boolean;
  /** A small pattern that finds a part of every match. Most texts lack it, and few pages need `pattern` compiled. */
  clue?: RegExp;
  /** The ISO day for the pattern's groups, or nothing if they are no date after all. */
  read(groups: string[], clues: DateClues): string | undefined;
}

/** Taiwan counts its years from the founding of the republic in 1912. */
const MINGUO_OFFSET = 1911;
/** What to add to a year of a Japanese reign, or of Taiwan's republic, for the Gregorian year. */
const ERA_OFFSETS: Record<string, number> = {
  明治: 1867,
  大正: 1911,
  昭和: 1925,
  平成: 1988,
  令和: 2018,
  H: 1988,
  R: 2018,
  民國: MINGUO_OFFSET,
  民国: MINGUO_OFFSET,
};
/** The centuries that a year of two digits leaves out. */
const GREGORIAN_CENTURY = 2000;
const BUDDHIST_CENTURY = 2500;
const MONTHS_IN_YEAR = 12;

const inWords = (clue: RegExp, ...pieces: string[]) => ({
  pattern: new RegExp(pieces.join(""), "gu"),
  isInSmallLetters: true,
  clue,
});

/** Thai abbreviations have dots inside, and Persian words a joiner. */
const WORD = String.raw`\p{L}[\p{L}\p{M}.'’׳\u200c]{1,20}`;
/** Arabic months may have two words, and papers print two regions' names side by side. */
const MONTH = String.raw`${WORD}(?:(?: | ?[/(] ?)${WORD}\)?){0,3}?`;
const DAY = String.raw`(?<!\d)(\d{1,2})(?:st|nd|rd|th|er|\.|º)?`;
const BEFORE_YEAR = String.raw`[,،]?[\s-]*(?:de |del |ماه |سنة |พ\.ศ\. ?|ค\.ศ\. ?)?`;
const YEAR = String.raw`(\d{4})(?!\d)`;

/** `3/4/2024` is in March in the United States, and in April nearly everywhere else. */
function isMonthFirst(first: number, second: number, separator: string, language: string | undefined): boolean {
  if (first > MONTHS_IN_YEAR) return false;
  if (second > MONTHS_IN_YEAR) return true;
  const mayBeAmerican = language === undefined || language === "en" || language === "en-us";
  return mayBeAmerican && separator !== ".";
}

export const SPELLINGS: DaySpelling[] = [
  // 2024-03-05, 2024/3/5, 2024年3月5日
  {
    pattern: /(?<!\d)(\d{4})\s?[-/.年년]\s?(\d{1,2})\s?[-/.月월]\s?(\d{1,2})(?!\d)[日일]?/gu,
    read: ([year, month, day], clues) => numberedDay(Number(year), Number(month), Number(day), clues),
  },
  // 20240305, alone or before a time
  {
    pattern: /^((?:19|20)\d\d)(\d\d)(\d\d)(?=$|T|\d{4,6}$)/g,
    read: ([year, month, day]) => isoDay(Number(year), Number(month), Number(day)),
  },
  // 5 March 2024, 5th of March, 2024, 5 de marzo de 2024
  {
    ...inWords(
      /(?<!\d)\d\d?\D[\s\S]*\D\d{4}/,
      DAY,
      String.raw`[\s-]*(?:of |de |d['’]|من )?(${MONTH})`,
      BEFORE_YEAR,
      YEAR,
    ),
    read: ([day, names = "", year], clues) => namedDay(Number(year), names.split(/[/(]/), Number(day), clues),
  },
  // March 5, 2024. The word before the month may be the first half of its name.
  {
    ...inWords(
      /\s\d\d?\D{1,3}\s*(?:ቀን )?\d{4}/,
      String.raw`(?<![\p{L}\p{M}])(?:(${WORD}) )?(${WORD})\s+`,
      DAY,
      String.raw`[,،]?\s+(?:ቀን )?`,
      YEAR,
    ),
    read([wordBefore, name = "", day, year], clues) {
      const names = wordBefore ? [name, `${wordBefore} ${name}`] : [name];
      return namedDay(Number(year), names, Number(day), clues);
    },
  },
  // 5.3.2024, 3/5/2024
  {
    pattern: /(?<![\d.])(\d{1,2})([./-])\s?(\d{1,2})\2\s?(\d{4})(?!\d)/g,
    read([first, separator = "", second, year], clues) {
      return isMonthFirst(Number(first), Number(second), separator, clues.language)
        ? numberedDay(Number(year), Number(first), Number(second), clues)
        : numberedDay(Number(year), Number(second), Number(first), clues);
    },
  },
  // 05.03.24. Unlike a version number, it has two digits in each part.
  {
    pattern: /(?<![\d.])([0-3]\d)\.([01]\d)\.([0-3]\d)(?![\d.])/g,
    read: ([day, month, year]) => isoDay(GREGORIAN_CENTURY + Number(year), Number(month), Number(day)),
  },
  // 2024. március 5. in Hungarian, and likewise in Lithuanian and in Basque, which adds "-ren" to the month
  {
    ...inWords(
      /\d{4}(?:\.| m\.|e?ko) \S+ \d/i,
      String.raw`(?<!\d)(\d{4})(?:\.| m\.|e?ko) (${WORD}) (\d{1,2})(?![\d:])(?:\.| d\.)?`,
    ),
    read: ([year, name = "", day], clues) =>
      namedDay(Number(year), [name, name.replace(/ren$/, "")], Number(day), clues),
  },
  // 2024. gada 5. aprīlī in Latvian, for the month "aprīlis"
  {
    ...inWords(/ gada /i, String.raw`(?<!\d)(\d{4})\. gada (\d{1,2})\. (${WORD})`),
    read: ([year, day, name = ""], clues) =>
      namedDay(Number(year), [name, name.replace(/ī$/, "is")], Number(day), clues),
  },
  // 5 tháng 3 năm 2024 in Vietnamese
  {
    ...inWords(/ tháng /i, DAY, String.raw` tháng (\d{1,2}),? (?:năm )?`, YEAR),
    read: ([day, month, year]) => isoDay(Number(year), Number(month), Number(day)),
  },
  // 5 มี.ค. 67 in Thai, for the Buddhist year 2567
  {
    ...inWords(/[ก-๎]/, DAY, String.raw` ?([ก-๎][ก-๎.]{2,12}) ?([4-9]\d)(?![\d:])`),
    read: ([day, name = "", year], clues) => namedDay(BUDDHIST_CENTURY + Number(year), [name], Number(day), clues),
  },
  // 令和6年3月5日 or R6.3.5, in the years of an era. The Gregorian year may be given in brackets.
  {
    pattern:
      /(明治|大正|昭和|平成|令和|民[國国]|\b[HR](?=\d\d?\.))\s?(\d{1,3}|元)\s?(?:[(（]\d{4}年?[)）])?[年./]\s?(?:[(（]\d{4}年?[)）])?(\d{1,2})\s?[月./]\s?(\d{1,2})(?!\d)日?/gu,
    read([era = "", year, month, day], clues) {
      const offset = ERA_OFFSETS[era];
      // Outside Japan, "R5.10.14" is a version.
      const isVersion = era.length === 1 && !isInLanguage(clues, "ja");
      if (offset === undefined || isVersion) return undefined;
      // An era's first year is written 元, which is no number.
      return isoDay(offset + (Number(year) || 1), Number(month), Number(day));
    },
  },
  // 113年3月5日 or 113/3/5, since Taiwan's offices leave out the era's name
  {
    pattern: /(?<![\d.])(1[0-2]\d)\s?([年./-])\s?(\d{1,2})\s?[月./-]\s?(\d{1,2})(?![\d.])日?/gu,
    read([year, separator, month, day], clues) {
      const isChinese = separator === "年" || isInLanguage(clues, "zh");
      return isChinese ? isoDay(MINGUO_OFFSET + Number(year), Number(month), Number(day)) : undefined;
    },
  },
];
