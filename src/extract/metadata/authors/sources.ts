import type { FieldSighting } from "../ranking.ts";

/**
 * Where an author can be seen, the most trusted first, each with the origin that is reported. Models rely on the
 * order.
 */
export const AUTHOR_SOURCES = {
  /** JSON-LD's `author`. */
  linked: "json-ld",
  /** A scholarly page's `citation_author` tags. */
  citation: "meta",
  authorMeta: "meta",
  otherMeta: "meta",
  /** Microdata's `author`. */
  item: "microdata",
  /** A link with `rel="author"`. */
  relation: "page",
  /** A link to a page about a person. */
  profileLink: "page",
  /** An element with a class such as `author-name`. */
  nameClass: "page",
  /** An element with a class such as `byline`. */
  bylineClass: "page",
  /** An element with a class such as `username`. */
  userClass: "page",
  /** A line that opens with "By" or the like. */
  announced: "page",
  /** A line that has "by" further on, as in "Posted on 5 March by Ann Lee". */
  announcedInLine: "page",
  /** Capitalised words that look like a name, with nothing to say that they are one. */
  lookalike: "page",
  script: "script",
} as const;

export type AuthorSource = keyof typeof AUTHOR_SOURCES;

/** Its `value` is one name or several, with `NAME_SEPARATOR` between them. */
export type AuthorSighting = FieldSighting<AuthorSource>;

export const NAME_SEPARATOR = ", ";
