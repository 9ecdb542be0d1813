// A reply for a callback that reads JSON.
import type { Json } from "../../core/article.ts";
import { MAX_JSON_NESTING, parseJson } from "../../core/json-text.ts";
import type { Reason } from "../../core/outcomes.ts";
import { startOf } from "../../core/well-formed.ts";
import { decodeHtml } from "../../html/decode.ts";
import { Page, type PageBytes } from "../../html/page.ts";
import { collapse } from "../../html/tree.ts";

/** What some APIs put first, so that no other site can load the reply as a script. */
const SCRIPT_GUARD = /^\s*(?:\)\]\}',?|while\s*\(1\);|for\s*\(;;\);)/;
const MAX_QUOTED_CHARS = 60;

export type JsonReply = { json: Json; fault?: undefined } | { json?: undefined; fault: Reason };

function whyNotJson(text: string): string {
  if (text === "") return "the reply is empty, not JSON";
  if (text.startsWith("<")) return "the reply is HTML or XML, not JSON";
  const start = JSON.stringify(collapse(startOf(text, MAX_QUOTED_CHARS)));
  if (!/^[[{]/.test(text)) return `the reply is not JSON: it starts with ${start}`;
  return `the reply's JSON is malformed, breaks off, or nests more than ${MAX_JSON_NESTING} deep: it starts with ${start}`;
}

/** `page` is empty, unless HTML came instead: that may be a login page or a bot check. */
export function readJsonReply({ url, body, charset }: PageBytes): { reply: JsonReply; page: Page } {
  // JSON is UTF-8 unless its header says otherwise, whatever a `<meta>` in one of its strings says.
  const text = decodeHtml(body, charset ?? "utf-8")
    .replace(SCRIPT_GUARD, "")
    .trim();
  const json = parseJson(text);
  if (json !== undefined) return { reply: { json }, page: new Page("", url) };
  const fault: Reason = { code: "bad_json", message: whyNotJson(text) };
  return { reply: { fault }, page: new Page(text.startsWith("<") ? text : "", url) };
}
