import type { Json, JsonObject } from "../core/article.ts";
import type { ItemValues } from "../core/item.ts";
import { webUrl } from "../core/urls.ts";
import { matchText, outerHtml } from "../html/match.ts";
import type { Page } from "../html/page.ts";
import { joinPieces } from "../html/tree.ts";
import type { Callback, Directive } from "../spider/schema.ts";
import { blocksOfMatch } from "./custom.ts";
import { parseDateLeniently } from "./metadata/dates.ts";
import { declaredLanguage } from "./metadata/meta-tags.ts";
import { writeMarkdown } from "./write/markdown.ts";

type FieldValue = string | string[] | null;

function evaluate(page: Page, { selector, gives }: Directive): FieldValue {
  const matches = selector.select(page.document, gives === "first" || gives === "markdown" ? 1 : undefined);
  if (gives === "all") return matches.map(outerHtml);
  if (gives === "text") return joinPieces(matches.map(matchText)) || null;
  const [first] = matches;
  if (first === undefined) return null;
  return gives === "first"
    ? outerHtml(first)
    : writeMarkdown(blocksOfMatch(first), (reference) => page.resolve(reference));
}

const isEmpty = (value: FieldValue | undefined) =>
  value === null || value === undefined || (Array.isArray(value) && value.length === 0);

/** Columns hold text, so a list from `get_all` is joined. */
function column(value: FieldValue | undefined, separator: string): string | null {
  return isEmpty(value) ? null : [value].flat().join(separator);
}

export interface CallbackResult {
  /** Nothing if no selector matched. */
  item: ItemValues | undefined;
  everyFieldMatched: boolean;
}

export function runCallback(page: Page, pageUrl: string, name: string, callback: Callback): CallbackResult {
  const entries = Object.entries(callback.extract).map(
    ([field, directive]) => [field, evaluate(page, directive)] as const,
  );
  const matched = entries.filter(([, value]) => !isEmpty(value)).length;
  if (matched === 0) return { item: undefined, everyFieldMatched: false };
  const { url, title, content, author, published_date, ...others } = Object.fromEntries(entries);
  const dateText = column(published_date, " ");
  const date = dateText === null ? undefined : parseDateLeniently(dateText, declaredLanguage(page));
  const ownUrl = [url].flat()[0]?.trim();
  const metadata: JsonObject = { ...(others as Record<string, Json>), _callback: name };
  if (dateText !== null && date === undefined) metadata.published_date_text = dateText;
  const item = {
    url: (ownUrl && (webUrl(ownUrl, page.base)?.href ?? ownUrl)) || pageUrl,
    title: column(title, " "),
    content: column(content, "\n"),
    author: column(author, ", "),
    published_date: date ?? null,
    source: "custom",
    extracted_at: new Date().toISOString(),
    metadata,
  };
  return { item, everyFieldMatched: matched === entries.length };
}
