// Python's date formats, in its default (C) locale.

const MONTHS = "January February March April May June July August September October November December".split(" ");
const DAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
const DAY_MS = 86_400_000;

const COMPOUNDS: Record<string, string> = {
  c: "%a %b %d %H:%M:%S %Y",
  x: "%m/%d/%y",
  X: "%H:%M:%S",
  F: "%Y-%m-%d",
  D: "%m/%d/%y",
  T: "%H:%M:%S",
  R: "%H:%M",
  h: "%b",
};
const DIRECTIVE = /%(-?)(.?)/gs;

const expanded = (format: string) =>
  format.replace(DIRECTIVE, (whole, _flag, letter: string) => COMPOUNDS[letter] ?? whole);
const short = (names: string[]) => names.map((name) => name.slice(0, 3));
const pad = (number: number, width = 2) => String(number).padStart(width, "0");

const DAY_OF_MONTH = String.raw`3[01]|[12]\d|0[1-9]|[1-9]| [1-9]`;
const TO_TWELVE = "1[0-2]|0[1-9]|[1-9]";
const WEEK = String.raw`5[0-3]|[0-4]\d|\d`;

const PATTERNS: Record<string, string> = {
  Y: String.raw`\d{4}`,
  G: String.raw`\d{4}`,
  y: String.raw`\d\d`,
  m: TO_TWELVE,
  d: DAY_OF_MONTH,
  e: DAY_OF_MONTH,
  j: String.raw`36[0-6]|3[0-5]\d|[12]\d\d|0[1-9]\d|00[1-9]|[1-9]\d|0[1-9]|[1-9]`,
  H: String.raw`2[0-3]|[01]\d|\d`,
  I: TO_TWELVE,
  M: String.raw`[0-5]\d|\d`,
  S: String.raw`[0-5]\d|\d`,
  f: String.raw`\d{1,6}`,
  p: "am|pm",
  B: MONTHS.join("|"),
  b: short(MONTHS).join("|"),
  A: DAYS.join("|"),
  a: short(DAYS).join("|"),
  w: "[0-6]",
  u: "[1-7]",
  U: WEEK,
  W: WEEK,
  V: WEEK,
  z: String.raw`[+-]\d\d:?[0-5]\d(?::?[0-5]\d)?|Z`,
  Z: "UTC|GMT",
};

/** The first directive in a format that is not known here, such as `%Q`. */
export function unknownDirective(format: string): string | undefined {
  return [...expanded(format).matchAll(DIRECTIVE)].find(
    ([, , letter = ""]) => letter !== "%" && !PATTERNS[letter],
  )?.[0];
}

type Parts = Record<string, string | undefined>;

function partsOf(text: string, format: string): Parts | undefined {
  const letters: string[] = [];
  const source = expanded(format).replace(/%-?(.)|\s+|[^\w]/gs, (whole, letter: string | undefined) => {
    if (letter === undefined) return /^\s/.test(whole) ? "\\s+" : whole.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&");
    if (letter === "%") return "%";
    letters.push(letter);
    return `(${PATTERNS[letter]})`;
  });
  const found = new RegExp(`^${source}$`, "i").exec(text);
  return found ? Object.fromEntries(letters.map((letter, index) => [letter, found[index + 1]])) : undefined;
}

const placeIn = (names: string[], name: string | undefined) =>
  name === undefined ? -1 : short(names).findIndex((known) => known.toLowerCase() === name.slice(0, 3).toLowerCase());

/** Days after 1 January, for formats that give a week and a weekday. */
function dayInWeek({ U, W, V, A, a, w, u }: Parts, year: number): number | undefined {
  const weekday = w === undefined && u === undefined ? placeIn(DAYS, A ?? a) : Number(w ?? u) % 7;
  if ((U ?? W ?? V) === undefined || weekday < 0) return undefined;
  const shift = U === undefined ? 6 : 0;
  const [newYear, day] = [(new Date(Date.UTC(year, 0, 1)).getUTCDay() + shift) % 7, (weekday + shift) % 7];
  const firstWeek = V === undefined ? (7 - newYear) % 7 : newYear <= 3 ? -newYear : 7 - newYear;
  const week = Number(U ?? W ?? V);
  return (week === 0 ? -newYear : firstWeek + 7 * (week - 1)) + day;
}

function dayOf(parts: Parts): Date | undefined {
  const { Y, G, y, m, B, b, d, e, j } = parts;
  const year = y === undefined ? Number(Y ?? G ?? 1900) : Number(y) + (Number(y) < 69 ? 2000 : 1900);
  const offset = j === undefined ? dayInWeek(parts, year) : Number(j) - 1;
  const [month, day] = [m === undefined ? Math.max(0, placeIn(MONTHS, B ?? b)) : Number(m) - 1, Number(d ?? e ?? 1)];
  const date = new Date(0);
  date.setUTCFullYear(year, offset === undefined ? month : 0, offset === undefined ? day : offset + 1);
  return year > 0 && (offset !== undefined || date.getUTCDate() === day) ? date : undefined;
}

/** ISO 8601, with a time only if the format has one. Nothing unless the whole text fits. */
export function strptime(text: string, format: string): string | undefined {
  const parts = partsOf(text, format);
  const day = parts && dayOf(parts)?.toISOString().slice(0, "YYYY-MM-DD".length);
  if (!parts || !day) return undefined;
  const { H, I, p, M, S, f, z, Z } = parts;
  if ((H ?? I ?? M) === undefined) return day;
  const hour = I === undefined ? Number(H ?? 0) : (Number(I) % 12) + (p?.toLowerCase() === "pm" ? 12 : 0);
  const offset = z?.toUpperCase().replace(/^([+-]\d\d):?(\d\d).*/, "$1:$2") ?? (Z ? "Z" : "");
  return `${day}T${pad(hour)}:${pad(Number(M ?? 0))}:${pad(Number(S ?? 0))}${Number(f) ? `.${f?.padEnd(6, "0")}` : ""}${offset}`;
}

/** Writes a time in UTC. `%-d` and the like leave the padding out. */
export function strftime(day: Date, format: string): string {
  const [year, month, weekday] = [day.getUTCFullYear(), day.getUTCMonth(), day.getUTCDay()];
  const daysInto = (date: Date) => Math.floor((date.getTime() - Date.UTC(date.getUTCFullYear(), 0, 1)) / DAY_MS);
  const thursday = new Date(day.getTime() + (3 - ((weekday + 6) % 7)) * DAY_MS);
  const values: Record<string, string | undefined> = {
    Y: String(year),
    G: String(thursday.getUTCFullYear()),
    y: pad(year % 100),
    m: pad(month + 1),
    d: pad(day.getUTCDate()),
    e: String(day.getUTCDate()).padStart(2),
    j: pad(daysInto(day) + 1, 3),
    B: MONTHS[month],
    b: short(MONTHS)[month],
    A: DAYS[weekday],
    a: short(DAYS)[weekday],
    w: String(weekday),
    u: String(weekday || 7),
    U: pad(Math.floor((daysInto(day) + 7 - weekday) / 7)),
    W: pad(Math.floor((daysInto(day) + 7 - ((weekday + 6) % 7)) / 7)),
    V: pad(Math.floor(daysInto(thursday) / 7) + 1),
    H: pad(day.getUTCHours()),
    I: pad(day.getUTCHours() % 12 || 12),
    M: pad(day.getUTCMinutes()),
    S: pad(day.getUTCSeconds()),
    p: day.getUTCHours() < 12 ? "AM" : "PM",
    ...{ f: "000000", z: "", Z: "", "%": "%" },
  };
  return expanded(format).replace(
    DIRECTIVE,
    (whole, flag, letter: string) => (flag ? values[letter]?.replace(/^[0 ]+(?=.)/, "") : values[letter]) ?? whole,
  );
}
