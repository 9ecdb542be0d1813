// Says in sentences where a page's copy, or its marks, fall short.
import type { ItemValues } from "../../core/item.ts";
import type { Reason } from "../../core/outcomes.ts";
import type { Replayed } from "../../crawl/pages/replay.ts";
import type { FileCount } from "./files.ts";
import type { PageMarks } from "./marks.ts";

export const NOTE_CODES = [
  "no_item",
  "partial",
  "needs_fetch",
  "outdated",
  "approximate",
  "unplaced_fields",
  "later_pages",
  "missing_styles",
  "missing_images",
] as const;

export interface CopyNote {
  code: (typeof NOTE_CODES)[number];
  message: string;
}

const note = (code: CopyNote["code"], message: string): CopyNote[] => [{ code, message }];

function missingOf({ total, missing, cause }: FileCount, thing: string): string {
  if (total === 1) return `The page's ${thing} is missing: ${cause}.`;
  const share = missing === total ? `All ${total}` : `${missing} of the ${total}`;
  return `${share} ${thing}s ${missing === 1 ? "is" : "are"} missing: ${cause}.`;
}

export function notesOnFiles(sheets: FileCount, pictures: FileCount): CopyNote[] {
  return [
    ...(sheets.missing > 0 ? note("missing_styles", missingOf(sheets, "style sheet")) : []),
    ...(pictures.missing > 0 ? note("missing_images", missingOf(pictures, "image")) : []),
  ];
}

/** `today` is a reason if no callback gets the page. */
function noteOnVerdict(today: Replayed | Reason): CopyNote[] {
  if ("code" in today) return note("no_item", `The spider stores nothing from this page: ${today.message}.`);
  const { item, rowItems = [], rows = [], reason, wasCutShort } = today;
  if (wasCutShort)
    return note("needs_fetch", "A crawl would render this page or make more requests, and might keep other text.");
  if (item || rowItems.length > 0)
    return reason ? note("partial", `Not all that is marked is stored: ${reason.message}.`) : [];
  const cause = reason?.message ?? (rows.length > 0 ? "it only leads to its rows' pages" : "it gives no item");
  return note("no_item", `The spider stores nothing from this page: ${cause}.`);
}

function noteOnExactness({ isExact, isOutdated }: PageMarks, today: Replayed | Reason): CopyNote[] {
  const byWords = "The marks are approximate: they were found by looking for the item's words.";
  // What took a model's answer cannot be read again, whether anything has changed or not.
  const wasReadInFull = "code" in today || !today.wasCutShort;
  if (isOutdated && wasReadInFull)
    return note("outdated", `The spider or the page has changed since this item was stored. ${byWords}`);
  return isExact ? [] : note("approximate", byWords);
}

export function notesOnMarks(marks: PageMarks, today: Replayed | Reason, stored: ItemValues | undefined): CopyNote[] {
  const item = stored ?? ("code" in today ? undefined : today.item);
  const pages = Array.isArray(item?.metadata.pages) ? item.metadata.pages.length : 1;
  const fields = marks.unplacedFields.join(", ");
  return [
    ...(stored ? [] : noteOnVerdict(today)),
    ...noteOnExactness(marks, today),
    ...(fields ? note("unplaced_fields", `Not marked, since they are not read from the page's text: ${fields}.`) : []),
    ...(pages > 1 ? note("later_pages", `The item is joined from ${pages} pages, of which this is the first.`) : []),
  ];
}
