// Reads how long something takes, in ISO 8601 or in words.

const MINUTES_IN = { day: 1440, hour: 60, minute: 1, second: 1 / 60 };
/** A cure or a ferment takes weeks. Anything longer is a template's slip, such as a date in the place of a duration. */
const MAX_MINUTES = 366 * MINUTES_IN.day;
const MAX_DURATION_CHARS = 100;

const AMOUNT = String.raw`\d+(?:[.,]\d+)?`;
/** `M` before the `T` is months, but templates that forget the `T` mean minutes. */
const ISO = new RegExp(
  `^P(?:0+Y)?(?:0+M(?=.))?(?:(${AMOUNT})D)?T?(?:(${AMOUNT})H)?(?:(${AMOUNT})M)?(?:(${AMOUNT})S)?$`,
  "i",
);
const CLOCK = /^(\d{1,2}):([0-5]\d)(?::[0-5]\d)?(?:\s*(?:h|hrs?|std)\.?)?$/i;

const UNITS: [minutes: number, words: RegExp][] = [
  [
    MINUTES_IN.day,
    /^(?:d|days?|tag(?:e|en)?|jours?|d[ií]as?|giorn[oi]|dag(?:en|e|ar|er)?|dni|дн\p{L}*|день|日|天|일)$/u,
  ],
  [
    MINUTES_IN.hour,
    /^(?:hs?|hrs?|hours?|std|stunden?|heures?|horas?|or[ae]|u|uur|uren|t|tim\p{L}*|tunti\p{L}*|godz\p{L}*|hod\p{L}*|óra|saat|ч|час\p{L}*|год|ώρ\p{L}*|時間|小[时時]|시간)$/u,
  ],
  [MINUTES_IN.minute, /^(?:m|mn|min\p{L}*|perc|dk|dakika|мин\p{L}*|хв\p{L}*|λεπτ\p{L}*|分\p{L}?|분|['’′])$/u],
  [MINUTES_IN.second, /^(?:s|se[ck]\p{L}*|seg\p{L}*|сек\p{L}*|秒)$/u],
];

const FRACTIONS: Record<string, number> = {
  "½": 1 / 2,
  "1/2": 1 / 2,
  "¼": 1 / 4,
  "1/4": 1 / 4,
  "¾": 3 / 4,
  "3/4": 3 / 4,
};
const FRACTION = Object.keys(FRACTIONS).join("|");
/** An amount, perhaps with a fraction, and the word after it. */
const PART = new RegExp(String.raw`(?:(${FRACTION})|(${AMOUNT})\s*(${FRACTION})?)\s*(\p{L}+|['’′])?`, "gu");
/** What stands between the ends of a range. */
const RANGE = /\s*[-–—~]\s*(?=\d)|\s(?:to|bis|à|a|tot|till?|or)\s(?=\d)/;

const amountOf = (written: string | undefined) => Number(written?.replace(",", ".") ?? 0);

function isoMinutes(text: string): number | undefined {
  const [, ...amounts] = ISO.exec(text) ?? [];
  if (amounts.length === 0) return undefined;
  return Object.values(MINUTES_IN).reduce((sum, minutes, at) => sum + amountOf(amounts[at]) * minutes, 0);
}

function clockMinutes(text: string): number | undefined {
  const [, hours, minutes] = CLOCK.exec(text) ?? [];
  return hours === undefined ? undefined : Number(hours) * MINUTES_IN.hour + Number(minutes);
}

/** Each part has a smaller unit than the one before, so the rest of "20 minutes, plus 2 hours to chill" is not read. */
function wordedMinutes(text: string): number {
  let total = 0;
  let previousUnit = Number.POSITIVE_INFINITY;
  for (const [, onlyFraction, whole, fraction = onlyFraction, word] of text.matchAll(PART)) {
    // The bare number of "1 h 30" is minutes.
    const bareUnit = previousUnit === MINUTES_IN.hour ? MINUTES_IN.minute : undefined;
    const unit = word === undefined ? bareUnit : UNITS.find(([, words]) => words.test(word))?.[0];
    if (unit === undefined || unit >= previousUnit) break;
    total += (amountOf(whole) + (FRACTIONS[fraction ?? ""] ?? 0)) * unit;
    previousUnit = unit;
  }
  return total;
}

function minutesOfRange(text: string): number {
  // Some templates put `PT` before whatever the author typed.
  const ends = text.replace(/^pt(?=\s*\d)/, "").split(RANGE, 2);
  return Math.max(...ends.map(wordedMinutes));
}

/**
 * Whole minutes, from `PT1H30M`, `1 hr 30 mins`, `1½ Stunden`, `1:30` or `90`. A range gives its upper end.
 * Null for no time at all, which templates write where the author gave none.
 */
export function minutesIn(written: string): number | null {
  const text = written.trim().slice(0, MAX_DURATION_CHARS).toLowerCase();
  const bare = /^(?:pt)?(\d+)$/.exec(text)?.[1];
  const minutes = Math.round(bare ? Number(bare) : (isoMinutes(text) ?? clockMinutes(text) ?? minutesOfRange(text)));
  const isNegative = /^p?t?-/.test(text);
  return !isNegative && minutes > 0 && minutes <= MAX_MINUTES ? minutes : null;
}
