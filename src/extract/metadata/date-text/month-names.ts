// The names of the months, in the languages, regions and calendars that Intl knows.
import { type Calendar, dateAt, isYearOf } from "./calendars.ts";

export interface Month {
  calendar: Calendar | "gregory";
  number: number;
}

/** A language's locales, where regions or scripts name the months differently. */
const LOCALES: Record<string, string[]> = {
  ar: ["ar", "ar-SY", "ar-IQ", "ar-DZ", "ar-MA", "ar-MR"],
  az: ["az", "az-Cyrl"],
  bs: ["bs", "bs-Cyrl"],
  de: ["de", "de-AT"],
  es: ["es", "es-PE"],
  fa: ["fa", "fa-AF"],
  fr: ["fr", "fr-CA"],
  pa: ["pa", "pa-Arab"],
  sr: ["sr", "sr-Latn"],
  uz: ["uz", "uz-Cyrl"],
};

/** The calendars, besides the Gregorian, whose months are looked for in a language. */
const OTHER_CALENDARS: Record<string, Calendar[]> = {
  am: ["ethiopic"],
  ar: ["islamic-umalqura"],
  en: ["islamic-umalqura", "persian"],
  fa: ["persian", "islamic-umalqura"],
  he: ["hebrew"],
  hi: ["indian"],
  id: ["islamic-umalqura"],
  ms: ["islamic-umalqura"],
  ps: ["persian"],
  tr: ["islamic-umalqura"],
  ur: ["islamic-umalqura"],
};

/** Spellings in common use that Intl lacks, each with one that it has. */
const VARIANTS: Record<string, Record<string, string>> = {
  ar: {
    "ربيع الثاني": "ربيع الآخر",
    "جمادى الأول": "جمادى الأولى",
    "جمادى الآخر": "جمادى الآخرة",
    "جمادى الثاني": "جمادى الآخرة",
    "جمادى الثانية": "جمادى الآخرة",
    "ذي القعدة": "ذو القعدة",
    "ذي الحجة": "ذو الحجة",
    يونيه: "يونيو",
    يوليه: "يوليو",
    أفريل: "أبريل",
    جويليه: "يوليو",
  },
  de: { Feber: "Februar", Maerz: "März", Mrz: "März" },
  en: { Sept: "Sep" },
  es: { sep: "sept" },
  fa: { امرداد: "مرداد" },
  he: { מרס: "מרץ", חשון: "חשוון", מרחשוון: "חשוון", מרחשון: "חשוון", סיון: "סיוון" },
  hi: { अक्टूबर: "अक्तूबर", फरवरी: "फ़रवरी", सितम्बर: "सितंबर", नवम्बर: "नवंबर", दिसम्बर: "दिसंबर" },
  hr: { studenog: "studenoga" },
  id: { Nopember: "November", Pebruari: "Februari" },
};

/** Tried when the page's own language has no such month, since pages often declare none or the wrong one. */
const LANGUAGES_OF_SCRIPT = [
  { script: /\p{Script=Latin}/u, languages: ["en", "de", "fr", "es", "it", "pt", "nl", "pl", "tr", "sv"] },
  { script: /\p{Script=Cyrillic}/u, languages: ["ru", "uk", "bg", "sr", "be", "mk", "kk"] },
  { script: /\p{Script=Arabic}/u, languages: ["ar", "fa", "ur", "ps"] },
  { script: /\p{Script=Thai}/u, languages: ["th"] },
  { script: /\p{Script=Greek}/u, languages: ["el"] },
  { script: /\p{Script=Hebrew}/u, languages: ["he"] },
  { script: /\p{Script=Devanagari}/u, languages: ["hi", "mr", "ne"] },
  { script: /\p{Script=Bengali}/u, languages: ["bn"] },
  { script: /\p{Script=Tamil}/u, languages: ["ta"] },
  { script: /\p{Script=Ethiopic}/u, languages: ["am"] },
  { script: /\p{Script=Georgian}/u, languages: ["ka"] },
  { script: /\p{Script=Armenian}/u, languages: ["hy"] },
];

/** With a day beside it, many languages inflect the month. */
const STYLES = [
  { month: "long" },
  { month: "short" },
  { month: "long", day: "numeric" },
  { month: "short", day: "numeric" },
] as const;

/** Steps of four weeks meet every month, and two years hold a Hebrew leap year and a common one. */
const SAMPLE_DAYS = Array.from({ length: 27 }, (_, step) => Date.UTC(2022, 8, 8 + step * 28));
const MID_MONTHS = Array.from({ length: 12 }, (_, month) => Date.UTC(2020, month, 15));

const ACCENT_OR_ARABIC_VOWEL = /[\u0300-\u036f\u064b-\u065f\u0640]/g;
const ARABIC_ARTICLE = /(?<=^|\s)ال/g;
/** Hebrew joins its words for "in" and "of" to the month. */
const HEBREW_PREPOSITION = /^[בל](?=..)/;

/**
 * A name without what writers vary: case, accents, punctuation, the Arabic article, and the Persian or Arabic form of a
 * letter. Thai and Indian vowel signs stay, since they tell months apart.
 */
function folded(name: string): string {
  if (/^[a-z]+$/i.test(name)) return name.toLowerCase();
  return name
    .toLowerCase()
    .normalize("NFD")
    .replace(ACCENT_OR_ARABIC_VOWEL, "")
    .replace(ARABIC_ARTICLE, "")
    .replace(/[یى]/g, "ي")
    .replaceAll("ک", "ك")
    .replaceAll("ة", "ه")
    .replace(/[^\p{L}\p{M}]|ʻ/gu, "");
}

function monthNamesOn(days: number[], locale: string, options: Intl.DateTimeFormatOptions): string[] {
  const format = new Intl.DateTimeFormat(locale, { ...options, timeZone: "UTC" });
  return days.map((day) => format.formatToParts(day).find(({ type }) => type === "month")?.value ?? "");
}

function* namedMonths(locale: string, calendar: Month["calendar"]): Generator<[string, Month]> {
  const isGregorian = calendar === "gregory";
  const days = isGregorian ? MID_MONTHS : SAMPLE_DAYS;
  const styles = isGregorian ? STYLES : STYLES.slice(0, 1);
  const numbers = days.map((day, index) => (isGregorian ? index + 1 : dateAt(day, calendar).month));
  for (const style of styles) {
    for (const [index, name] of monthNamesOn(days, locale, { calendar, ...style }).entries())
      yield [folded(name), { calendar, number: numbers[index] as number }];
  }
}

/** Intl has the other Slavic languages' genitives, but not "oktobra" for "oktobar". */
function serbianGenitive(name: string): string {
  const stem = name.replace(/bar$/, "br").replace(/бар$/, "бр").replace(/i$/, "");
  // The two endings look alike, but the second is Cyrillic.
  return /[a-z]$/.test(stem) ? `${stem}a` : `${stem}а`;
}

function readMonths(language: string, calendar: Month["calendar"]): Map<string, Month> {
  const locales = LOCALES[language] ?? [language];
  const months = new Map(locales.flatMap((locale) => [...namedMonths(locale, calendar)]));
  // A month that is written as a number has no letters.
  months.delete("");
  for (const [variant, known] of Object.entries(VARIANTS[language] ?? {})) {
    const month = months.get(folded(known));
    if (month) months.set(folded(variant), month);
  }
  if (language === "sr" || language === "bs")
    for (const [name, month] of [...months]) months.set(serbianGenitive(name), month);
  return months;
}

const knownMonths = new Map<string, Map<string, Month>>();

/** A language's months by their folded names. Asking Intl is slow, so they are kept. */
function monthsOf(language: string, calendar: Month["calendar"]): Map<string, Month> {
  const key = `${language} ${calendar}`;
  const months = knownMonths.get(key) ?? readMonths(language, calendar);
  knownMonths.set(key, months);
  return months;
}

/** The month that has this name, in the page's language or else in another of its script. The year tells the calendar. */
export function monthNamed(name: string, year: number, language: string | undefined): Month | undefined {
  const own = language?.split("-", 1) ?? [];
  const others = LANGUAGES_OF_SCRIPT.find(({ script }) => script.test(name))?.languages ?? [];
  const key = folded(name).replace(HEBREW_PREPOSITION, "");
  for (const candidate of [...own, ...others]) {
    const calendars = OTHER_CALENDARS[candidate]?.filter((calendar) => isYearOf(calendar, year)) ?? [];
    for (const calendar of ["gregory", ...calendars] as const) {
      const month = monthsOf(candidate, calendar).get(key);
      if (month) return month;
    }
  }
  return undefined;
}
