// The stored rows of a listing, each found again on one of today's pages. They are the witnesses of its repair.
import type { Json } from "../../../core/article.ts";
import { fieldsOf, isBlank } from "../../../core/item.ts";
import { isPluginFailure } from "../../../core/plugin-calls.ts";
import { isUnmatched, type Root, rawValue } from "../../../extract/fields/evaluate.ts";
import { blankItem, ownUrl, withFields } from "../../../extract/fields/item.ts";
import { process } from "../../../extract/fields/processors.ts";
import type { Page } from "../../../html/page.ts";
import { collapse } from "../../../html/tree.ts";
import type { Finish } from "../../../selectors/directive-fields.ts";
import type { Directive } from "../../../spider/directives.ts";
import type { ComparedRow } from "../../rows/pairing.ts";

/** One of today's pages, as the callback reads it. `root` is its document, or its JSON. */
export interface ListingPage {
  page: Page;
  root: Root;
}

export interface FoundRow {
  page: Page;
  /** Its element, or its JSON. */
  root: Root;
  stored: ComparedRow;
}

/** What a search for the stored rows has found. */
export interface RowSearch {
  found: FoundRow[];
  /** The selector or the path that gives them, if the present one does not. */
  source: string | undefined;
}

/** So many of the rows that are still on the pages must be among those that a selector gives. */
export const MIN_COVERED_SHARE = 0.9;

/** These are stored as text, and the date in ISO 8601. */
const CORE_FIELDS = ["title", "content", "author", "published_date"];
const BLANK_ITEM = blankItem("");

export const wantedOf = ({ fields }: ComparedRow, name: string): Json => fields[name] ?? null;

/** A value that differs in more than this would change the row, and perhaps its key. */
export const exactly = (value: Json) => (typeof value === "string" ? `"${collapse(value)}` : JSON.stringify(value));

/** What happens to a directive's value before it is stored. Nothing for most fields. */
export function finishOf(name: string): Finish | undefined {
  if (name === "url") return (value, page) => ownUrl(value, page) ?? null;
  if (!CORE_FIELDS.includes(name)) return undefined;
  return (value, page) => fieldsOf(withFields(BLANK_ITEM, { [name]: value }, page))[name] ?? null;
}

/** As it would be stored. Undefined if the directive finds nothing. */
export function readField({ page, root }: ListingPage, name: string, directive: Directive): Json | undefined {
  try {
    const raw = rawValue(page, root, directive);
    if (isUnmatched(raw)) return undefined;
    const processed = process(raw, directive.processors, page);
    const finish = finishOf(name);
    const value = finish ? finish(processed, page) : processed;
    return isBlank(value) ? undefined : value;
  } catch (error) {
    // The search gives a plugin's processor texts that it was never meant for.
    if (isPluginFailure(error)) return undefined;
    throw error;
  }
}
