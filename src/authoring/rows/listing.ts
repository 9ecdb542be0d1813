// What `new --rows` has learned of a listing, whether that is an HTML page or a JSON reply.
import type { PageJob } from "../../crawl/pages/process-page.ts";
import type { Column } from "../../selectors/rows/columns/columns.ts";
import type { Settings } from "../../spider/settings.ts";
import type { SpiderBrief } from "../brief.ts";
import type { ChoiceTrial } from "../draft/draft.ts";
import type { SiteReader } from "../sample/site-reader.ts";

export interface ListingSite {
  brief: SpiderBrief;
  settings: Settings;
  reader: SiteReader;
}

/** A page as a crawl would be given it. */
export type ListingPage = Omit<PageJob, "route" | "isStart">;

export interface OtherList {
  /** A CSS selector, or a path into JSON. */
  selector: string;
  rows: number;
  /** The text of its first row. */
  first: string;
}

export interface ListingNext {
  /** The callback's `next`, as a spider file has it. */
  written: Record<string, unknown>;
  trial: ChoiceTrial;
  basis: string;
}

export interface Listing {
  /** The keys of the callback's `rows` that say where they are. */
  source: { selector: string } | { json_path: string };
  /** The chance that these are the rows that were meant. */
  confidence: number;
  columns: Column[];
  next: ListingNext | undefined;
  /** The first page, and the second if it was read. */
  pages: ListingPage[];
  otherLists: OtherList[];
  needsBrowser: boolean;
  warnings: string[];
}

export const MAX_OTHER_LISTS = 3;
/** Of a row that a message quotes. */
export const MAX_SHOWN_CHARS = 80;
