import { PageError } from "../core/errors.ts";
import { MAX_AJAX_PAGES } from "../core/limits.ts";
import type { Log } from "../core/log.ts";
import { type AjaxCall, type AjaxReplies, payloadOf } from "../extract/fields/ajax.ts";
import { decodeHtml } from "../html/decode.ts";
import type { HttpClient } from "../net/client.ts";
import { contentType, statusReason } from "../net/reply.ts";

const AJAX_TIMEOUT_MS = 30_000;

export interface AjaxContext {
  client: HttpClient;
  pageUrl: string;
  /** For a reply that is not JSON and declares no charset. */
  defaultCharset: string;
  signal: AbortSignal;
  log: Log;
  /** Waits until the URL may be asked for. @throws PageError if it may not */
  admit(url: string): Promise<void>;
}

async function fetchReply(
  { url: address, method, data, perPage }: AjaxCall,
  page: number,
  { client, pageUrl, signal, admit }: AjaxContext,
) {
  const fields = new URLSearchParams(data);
  if (perPage > 0)
    for (const [name, value] of Object.entries({ per_page: perPage, page })) fields.set(name, String(value));
  const url = new URL(address);
  if (method === "GET" && fields.size > 0) url.search += `${url.search ? "&" : ""}${fields}`;
  await admit(url.href);
  const headers = {
    "x-requested-with": "XMLHttpRequest",
    accept: "application/json, text/html, */*",
    ...(url.origin === new URL(pageUrl).origin && { referer: pageUrl }),
  };
  return client.get(url.href, {
    signal,
    headers,
    form: method === "POST" ? String(fields) : undefined,
    alsoTypes: /./,
    timeoutMs: AJAX_TIMEOUT_MS,
  });
}

/** A fault ends a list with the rows so far, and is logged. */
async function bodiesOf(call: AjaxCall, context: AjaxContext): Promise<string[]> {
  const bodies: string[] = [];
  const warn = (message: string) =>
    context.log("warning", `${context.pageUrl}: "${call.field}" may be incomplete: ${call.url}: ${message}`);
  try {
    for (let page = 1; page <= MAX_AJAX_PAGES; page++) {
      const { status, headers, body } = await fetchReply(call, page, context);
      // WordPress answers 400 to the page after the last.
      if (status === 400 && page > 1) return bodies;
      if (status !== 200) throw PageError.from(statusReason(status));
      const { type, charset } = contentType(headers);
      const text = decodeHtml(body, charset ?? (type?.includes("json") ? "utf-8" : null), context.defaultCharset);
      // A server that ignores the paging would give the same rows for ever.
      if (text === bodies.at(-1)) return bodies;
      bodies.push(text);
      const payload = payloadOf(text, call.payloadPath);
      if (payload === null) warn(`the reply has no JSON at "${call.payloadPath ?? ""}"`);
      if (call.perPage === 0 || !Array.isArray(payload) || payload.length < call.perPage) return bodies;
    }
    warn(`it has more than ${MAX_AJAX_PAGES} pages`);
  } catch (error) {
    if (!(error instanceof PageError)) throw error;
    warn(error.message);
  }
  return bodies;
}

export async function makeCalls(calls: readonly AjaxCall[], context: AjaxContext): Promise<AjaxReplies> {
  const replies: [string, string[]][] = [];
  for (const call of calls) replies.push([call.field, await bodiesOf(call, context)]);
  return Object.fromEntries(replies);
}
