// Numbers, times and addresses as people read them. The page's words are English; dates follow the browser's region.
const LOCALE = navigator.languages.find((tag) => /^en(-[A-Z]{2})?$/.test(tag)) ?? "en-GB";

const NUMBER = new Intl.NumberFormat(LOCALE);
const DAY = new Intl.DateTimeFormat(LOCALE, { dateStyle: "medium" });
const MOMENT = new Intl.DateTimeFormat(LOCALE, { dateStyle: "medium", timeStyle: "short" });
const RELATIVE = new Intl.RelativeTimeFormat(LOCALE, { numeric: "always" });

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;
const RELATIVE_UP_TO_MS = 14 * DAY_MS;

export const formatNumber = (number: number) => NUMBER.format(number);

/** Such as "1 item" and "1,200 items". */
export const counted = (count: number, one: string, many = `${one}s`) =>
  `${formatNumber(count)} ${count === 1 ? one : many}`;

export const formatMoment = (iso: string) => MOMENT.format(new Date(iso));

/** The day that the text itself names, whatever the reader's time zone. Text that is no date stays as it is. */
export function formatDay(iso: string): string {
  const noon = new Date(`${iso.slice(0, 10)}T12:00`);
  return Number.isNaN(noon.getTime()) ? iso : DAY.format(noon);
}

/** Such as "5 minutes ago" and "in 2 days". A time that is further off is given by its day. */
export function formatRelative(iso: string, now: number): string {
  const ms = Date.parse(iso) - now;
  const size = Math.abs(ms);
  if (size < MINUTE_MS) return ms > MINUTE_MS / 2 ? "in a minute" : "just now";
  if (size < HOUR_MS) return RELATIVE.format(Math.round(ms / MINUTE_MS), "minute");
  if (size < DAY_MS) return RELATIVE.format(Math.round(ms / HOUR_MS), "hour");
  if (size < RELATIVE_UP_TO_MS) return RELATIVE.format(Math.round(ms / DAY_MS), "day");
  return DAY.format(new Date(iso));
}

export function formatDuration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds < 10) return `${(ms / 1000).toFixed(1)} s`;
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return counted(bytes, "byte");
  return bytes < 1e6 ? `${Math.round(bytes / 1000)} kB` : `${formatNumber(Math.round(bytes / 1e5) / 10)} MB`;
}

/** A code such as `no_rule` as words: "No rule". */
export const wordsOf = (code: string) => code.charAt(0).toUpperCase() + code.slice(1).replaceAll("_", " ");

/** An address without its scheme, and without the slash of a home page. */
export const shortUrl = (url: string) => url.replace(/^https?:\/\//, "").replace(/^([^/]+)\/$/, "$1");
