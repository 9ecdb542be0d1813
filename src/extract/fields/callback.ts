import type { Json, JsonObject } from "../../core/article.ts";
import type { ItemValues } from "../../core/item.ts";
import { withoutFragment } from "../../core/urls.ts";
import { linkUrl } from "../../html/link-url.ts";
import type { Page } from "../../html/page.ts";
import type { Callback } from "../../spider/schema.ts";
import { type AjaxReplies, ajaxFields } from "./ajax.ts";
import { evaluate, isUnmatched, type Root, rawValue, rowsAt } from "./evaluate.ts";
import { blankItem, withFields } from "./item.ts";
import { process } from "./processors.ts";

export interface CallbackInput {
  /** It is empty for a JSON reply. */
  page: Page;
  /** A JSON reply's content. */
  json?: Json | undefined;
  /** The item's, unless a field gives another. */
  url: string;
  /** From the listing that led here. The callback's own fields win. */
  row?: JsonObject | undefined;
  replies?: AjaxReplies | undefined;
}

export interface CallbackResult {
  /** Nothing if no selector matched. */
  item: ItemValues | undefined;
  everyFieldMatched: boolean;
}

export const rootOf = ({ page, json }: Pick<CallbackInput, "page" | "json">): Root =>
  json === undefined ? page.document : { json };

export function runCallback(
  name: string,
  { extract }: Callback,
  { page, json, url, row = {}, replies = {} }: CallbackInput,
): CallbackResult {
  const results = Object.entries(extract).map(([field, directive]) => {
    if (directive.kind === "ajax") {
      const bodies = Object.hasOwn(replies, field) ? (replies[field] ?? []) : [];
      const fields = ajaxFields(page, field, directive, bodies);
      return { fields, matched: bodies.length > 0 && !Object.values(fields).every(isUnmatched) };
    }
    const raw = rawValue(page, rootOf({ page, json }), directive);
    return { fields: { [field]: process(raw, directive.processors, page) }, matched: !isUnmatched(raw) };
  });
  if (!results.some(({ matched }) => matched)) return { item: undefined, everyFieldMatched: false };
  const fields = {
    ...row,
    ...Object.fromEntries(results.flatMap((result) => Object.entries(result.fields))),
    _callback: name,
  };
  return { item: withFields(blankItem(url), fields, page), everyFieldMatched: results.every(({ matched }) => matched) };
}

/** Each row of a listing that has a link, with the fields that its page's item starts from. */
export function iterateRows(input: CallbackInput, { extract, iterate }: Callback): { url: string; row: JsonObject }[] {
  if (!iterate) return [];
  const { page } = input;
  const context = Object.entries(iterate.url_context).map(([field, { regex }]) => [
    field,
    regex.group(page.url ?? "", 1) ?? null,
  ]);
  return rowsAt(page, rootOf(input), iterate).flatMap((root) => {
    const [link] = [evaluate(page, root, { link: iterate.follow.url }).link].flat();
    const url =
      typeof link === "string" && link.trim() !== "" ? linkUrl(link.trim(), page.base, page.encoding) : undefined;
    const row: JsonObject = { ...evaluate(page, root, extract), ...Object.fromEntries(context) };
    // The detail page would take a relative one for its own.
    if (typeof row.url === "string") row.url = page.resolve(row.url) ?? row.url;
    return url ? { url: withoutFragment(url.href), row } : [];
  });
}
