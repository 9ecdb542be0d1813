// A document is what one page gives to a reader who has no spider: its text in the wanted formats, whatever kind of page it is.
import type { ReasonCode } from "../../core/outcomes.ts";

export const DOCUMENT_FORMATS = ["markdown", "html", "raw_html", "links", "images"] as const;
export type DocumentFormat = (typeof DOCUMENT_FORMATS)[number];

export interface AttributeQuery {
  selector: string;
  attribute: string;
}

/** Plain data. The selectors are CSS, and have been checked. */
export interface DocumentOptions {
  formats: readonly DocumentFormat[];
  attributes: readonly AttributeQuery[];
  onlyMainContent: boolean;
  /** If there are any, the text is exactly that of their elements. */
  includeTags: readonly string[];
  excludeTags: readonly string[];
  /** Whether to give `leads`, for a crawl. */
  findsLeads?: boolean | undefined;
}

export interface DocumentWarning {
  /** A wall, an error status and a failed rendering have their reasons' codes. */
  code: ReasonCode | "left_out" | "no_screenshot" | "cut_short";
  /** Whole sentences. */
  message: string;
}

export interface DocumentLink {
  url: string;
  text: string;
}

export interface DocumentMetadata {
  /** The headline. */
  title: string | null;
  /** The text of `<title>`, which often has the site's name too. */
  page_title: string | null;
  description: string | null;
  language: string | null;
  author: string | null;
  published_date: string | null;
  favicon: string | null;
  pdf_pages: number | null;
  /** The values of the `<meta>` tags, by their names in lower case. */
  meta_tags: Record<string, string[]>;
}

/** Only the formats that were asked for are present. */
export interface DocumentContent {
  markdown?: string | undefined;
  html?: string | undefined;
  raw_html?: string | undefined;
  links?: DocumentLink[] | undefined;
  images?: string[] | undefined;
  attributes?: (AttributeQuery & { values: string[] })[] | undefined;
  /** Where the whole page links to, whatever the selectors leave. */
  leads?: string[] | undefined;
  metadata: DocumentMetadata;
  warnings: DocumentWarning[];
}

export const NO_METADATA: DocumentMetadata = {
  title: null,
  page_title: null,
  description: null,
  language: null,
  author: null,
  published_date: null,
  favicon: null,
  pdf_pages: null,
  meta_tags: {},
};

/** The spider that reads documents has these. A page without a title still has a main text. */
export const DOCUMENT_SETTINGS = { MIN_TITLE_CHARS: 0 };

type Writers = { [Format in DocumentFormat]-?: () => NonNullable<DocumentContent[Format]> };

/** Calls the writers of the wanted formats, and no others. */
export function inFormats(formats: readonly DocumentFormat[], writers: Writers): Pick<DocumentContent, DocumentFormat> {
  return Object.fromEntries([...new Set(formats)].map((format) => [format, writers[format]()]));
}

/** A reason's message is a clause, and a warning's a sentence. */
export const asSentence = (clause: string) => `${clause.charAt(0).toUpperCase()}${clause.slice(1).replace(/\.$/, "")}.`;
