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
const LANGUAGES_OF_SCRIPT: [script: RegExp, languages: string][] = [
  [/\p{Script=Latin}/u, "en de fr es it pt nl pl tr sv"],
  [/\p{Script=Cyrillic}/u, "ru uk bg sr be mk kk"],
  [/\p{Script=Arabic}/u, "ar fa ur ps"],
  [/\p{Script=Thai}/u, "th"],
  [/\p{Script=Greek}/u, "el"],
  [/\p{Script=Hebrew}/u, "he"],
  [/\p{Script=Devanagari}/u, "hi mr ne"],
  [/\p{Script=Bengali}/u, "bn"],
  [/\p{Script=Tamil}/u, "ta"],
  [/\p{Script=Ethiopic}/u, "am"],
  [/\p{Script=Georgian}/u, "ka"],
  [/\p{Script=Armenian}/u, "hy"],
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

/** Accents and the Arabic article come and go. Thai and Indian vowel signs tell months apart, and stay. */
function folded(name: string): string {
  return name
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f\u064b-\u065f\u0640]/g, "")
    .replace(/(?<=^|\s)ال/g, "")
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
  const days = calendar === "gregory" ? MID_MONTHS : SAMPLE_DAYS;
  const numbers = days.map((day, index) => (calendar === "gregory" ? index + 1 : dateAt(day, calendar).month));
  for (const style of calendar === "gregory" ? STYLES : STYLES.slice(0, 1)) {
    for (const [index, name] of monthNamesOn(days, locale, { calendar, ...style }).entries())
      yield [folded(name), { calendar, number: numbers[index] as number }];
  }
}

/** Intl has the other Slavic languages' genitives, but not "oktobra" for "oktobar". */
function serbianGenitive(name: string): string {
  const stem = name.replace(/bar$/, "br").replace(/бар$/, "бр").replace(/i$/, "");
  return /[a-z]$/.test(stem) ? `${stem}a` : `${stem}а`;
}

const knownMonths = new Map<string, Map<string, Month>>();

function monthsOf(language: string, calendar: Month["calendar"]): Map<string, Month> {
  let months = knownMonths.get(`${language} ${calendar}`);
  if (months) return months;
  months = new Map((LOCALES[language] ?? [language]).flatMap((locale) => [...namedMonths(locale, calendar)]));
  // A month that is written as a number has no letters.
  months.delete("");
  for (const [variant, known] of Object.entries(VARIANTS[language] ?? {})) {
    const month = months.get(folded(known));
    if (month) months.set(folded(variant), month);
  }
  if (language === "sr" || language === "bs")
    for (const [name, month] of [...months]) months.set(serbianGenitive(name), month);
  knownMonths.set(`${language} ${calendar}`, months);
  return months;
}

/** The year tells which calendars the name may belong to. */
export function monthNamed(name: string, year: number, language: string | undefined): Month | undefined {
  const own = language?.split("-", 1) ?? [];
  const others = LANGUAGES_OF_SCRIPT.find(([script]) => script.test(name))?.[1].split(" ") ?? [];
  // Hebrew joins "in" to the month.
  const key = folded(name).replace(/^[בל](?=..)/, "");
  for (const candidate of [...own, ...others]) {
    const calendars = OTHER_CALENDARS[candidate]?.filter((calendar) => isYearOf(calendar, year)) ?? [];
    for (const calendar of ["gregory", ...calendars] as const) {
      const month = monthsOf(candidate, calendar).get(key);
      if (month) return month;
    }
  }
  return undefined;
}
