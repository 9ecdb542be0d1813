// Makes the AJAX calls that a callback's fields ask for.

import { PageError } from "../../core/errors.ts";
import { MAX_AJAX_PAGES } from "../../core/limits.ts";
import type { Reason, ReasonCode } from "../../core/outcomes.ts";
import { type AjaxCall, type AjaxReplies, payloadOf } from "../../extract/fields/ajax.ts";
import { decodeHtml } from "../../html/decode.ts";
import type { HttpClient } from "../../net/client.ts";
import { contentType, statusReason } from "../../net/reply.ts";
import type { Guard } from "../../render/guard.ts";
import { refuseIfNotSitesFault } from "./steps.ts";

const AJAX_TIMEOUT_MS = 30_000;

export interface AjaxOptions {
  client: HttpClient;
  pageUrl: string;
  /** For a reply that is not JSON and declares no charset. */
  defaultCharset: string;
  signal: AbortSignal;
  /** Called if a field has to do without some of its replies. */
  onGap(gap: Reason): void;
  guard: Guard;
}

async function fetchReply(
  { url: address, method, data, perPage }: AjaxCall,
  page: number,
  { client, pageUrl, signal, guard }: AjaxOptions,
) {
  const fields = new URLSearchParams(data);
  if (perPage > 0)
    for (const [name, value] of Object.entries({ per_page: perPage, page })) fields.set(name, String(value));
  const url = new URL(address);
  if (method === "GET" && fields.size > 0) url.search += `${url.search ? "&" : ""}${fields}`;
  await guard(url.href);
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

/** Gives nothing past the last page. @throws PageError */
async function fetchText(call: AjaxCall, page: number, options: AjaxOptions): Promise<string | undefined> {
  const { status, headers, body } = await fetchReply(call, page, options);
  // WordPress answers 400 to the page after the last.
  if (status === 400 && page > 1) return undefined;
  if (status !== 200) throw PageError.from(statusReason(status));
  const { type, charset } = contentType(headers);
  return decodeHtml(body, charset ?? (type?.includes("json") ? "utf-8" : null), options.defaultCharset);
}

function isFullPage(payload: unknown, { perPage }: AjaxCall): boolean {
  return perPage > 0 && Array.isArray(payload) && payload.length >= perPage;
}

/** A fault ends a list with the rows so far, and is reported. @throws PageError if the fault is not the site's */
async function bodiesOf(call: AjaxCall, options: AjaxOptions): Promise<string[]> {
  const bodies: string[] = [];
  const warn = (code: ReasonCode, message: string) =>
    options.onGap({ code, message: `${options.pageUrl}: "${call.field}" may be incomplete: ${call.url}: ${message}` });
  try {
    for (let page = 1; page <= MAX_AJAX_PAGES; page++) {
      const text = await fetchText(call, page, options);
      // A server that ignores the paging would give the same rows for ever.
      if (text === undefined || text === bodies.at(-1)) return bodies;
      bodies.push(text);
      const payload = payloadOf(text, call.payloadPath);
      if (payload === null) warn("bad_json", `the reply has no JSON at "${call.payloadPath ?? ""}"`);
      if (!isFullPage(payload, call)) return bodies;
    }
    warn("too_large", `it has more than ${MAX_AJAX_PAGES} pages`);
  } catch (error) {
    if (!(error instanceof PageError)) throw error;
    refuseIfNotSitesFault(error, call.url);
    warn(error.reason.code, error.message);
  }
  return bodies;
}

export async function makeCalls(calls: readonly AjaxCall[], options: AjaxOptions): Promise<AjaxReplies> {
  const replies: [string, string[]][] = [];
  for (const call of calls) replies.push([call.field, await bodiesOf(call, options)]);
  return Object.fromEntries(replies);
}
