import type { FieldSighting } from "../ranking.ts";

/** Where a date can be seen, the most trusted first, each with the origin that is reported. Models rely on the order. */
export const DATE_SOURCES = {
  /** JSON-LD's `datePublished`. */
  linked: "json-ld",
  publishedMeta: "meta",
  /** Microdata's `datePublished`. */
  item: "microdata",
  /** A meta tag that does not say what its date is the date of. */
  otherMeta: "meta",
  /** A `<time>` element. */
  time: "page",
  /** An element with a class such as `post-date`. */
  dateClass: "page",
  /** A line of text where bylines stand. */
  line: "page",
  /** A short line anywhere else. */
  farLine: "page",
  script: "script",
  url: "url",
  /** A line or an element that tells of an update. */
  updatedLine: "page",
  linkedModified: "json-ld",
  modifiedMeta: "meta",
} as const;

export type DateSource = keyof typeof DATE_SOURCES;

/** Its `value` is in ISO 8601, and its `key` is the day alone. */
export type DateSighting = FieldSighting<DateSource>;

const DECLARING: readonly string[] = ["linked", "publishedMeta", "item"] satisfies DateSource[];
const UPDATING: readonly string[] = ["updatedLine", "linkedModified", "modifiedMeta"] satisfies DateSource[];

/** Whether the source says outright that its date is the page's own date of publication. */
export const declaresPublication = (source: string) => DECLARING.includes(source);

export const tellsOfUpdate = (source: string) => UPDATING.includes(source);

/** `2024-03-05` of `2024-03-05T09:30:00Z`. */
export const dayOf = (isoDate: string) => isoDate.slice(0, "YYYY-MM-DD".length);
