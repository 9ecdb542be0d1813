import { STATUS_CODES } from "node:http";
import { MIMEType } from "node:util";
import { PageError } from "../core/errors.ts";
import type { Reason } from "../core/outcomes.ts";
import { webUrl } from "../core/urls.ts";
import { isBinary } from "./binary.ts";

/** One answer from a server. Redirects are not followed. */
export interface Reply {
  url: string;
  status: number;
  /** Names are in lower case. */
  headers: Record<string, string>;
  /** By default it is empty unless the status is 2xx and the type may be a page. */
  body: Uint8Array;
  /** From sending the request to the reply's headers. */
  latencyMs: number;
}

export function isSuccess(status: number): boolean {
  return status >= 200 && status < 300;
}

export function statusText(status: number): string {
  return `HTTP ${status} ${STATUS_CODES[status] ?? ""}`.trim();
}

/** Why a reply with this status gives no page. */
export function statusReason(status: number): Reason {
  return { code: "http_status", message: statusText(status), data: { status } };
}

export function contentType(headers: Reply["headers"]): { type: string | undefined; charset: string | null } {
  try {
    const { essence, params } = new MIMEType(headers["content-type"] ?? "");
    return { type: essence, charset: params.get("charset") };
  } catch {
    return { type: undefined, charset: null };
  }
}

const HTML_TYPE = /^(?:text\/html|application\/xhtml\+xml)$/;
/** Badly set-up servers send pages as these. */
const VAGUE_TYPE = /^(?:text\/(?:plain|xml)|application\/(?:xml|octet-stream))$/;

export function mayBeHtml(headers: Reply["headers"]): boolean {
  const { type } = contentType(headers);
  return type === undefined || HTML_TYPE.test(type) || VAGUE_TYPE.test(type);
}

export function isHtml({ headers, body }: Pick<Reply, "headers" | "body">): boolean {
  const { type, charset } = contentType(headers);
  if (isBinary(body, charset)) return false;
  if (type !== undefined && HTML_TYPE.test(type)) return true;
  const start = Buffer.from(body.subarray(0, 1024)).toString();
  return /^\s*(?:<\?xml[^>]*>\s*)?(?:<!--[\s\S]*?-->\s*)?<(?:!doctype html|html|head|body|meta|title|h1|div|p)\b/i.test(
    start,
  );
}

/** In words, for a reply that `isHtml` has refused. */
export function whyNotHtml({ headers }: Pick<Reply, "headers">): string {
  const { type = "of no stated type" } = contentType(headers);
  return HTML_TYPE.test(type) ? `it is binary data, although it is served as ${type}` : `it is ${type}, not HTML`;
}

export function isPdf({ body }: Pick<Reply, "body">): boolean {
  return /^\s*%PDF-/.test(Buffer.from(body.subarray(0, 32)).toString());
}

/** Where a redirect leads, or nothing if the reply is not one. */
export function redirectTarget({ status, headers, url }: Pick<Reply, "status" | "headers" | "url">): URL | undefined {
  if (![301, 302, 303, 307, 308].includes(status) || headers.location === undefined) return undefined;
  const target = webUrl(headers.location, url);
  if (!target)
    throw new PageError(
      "bad_redirect",
      `it redirects to "${headers.location.slice(0, 200)}", which is not an http(s) URL`,
    );
  return target;
}

/** How long the server asks to be left alone. A date is measured against the server's own clock where it gives one. */
export function retryAfterMs({ status, headers }: Reply, now: number): number | undefined {
  const value = headers["retry-after"]?.trim();
  if (value === undefined || isSuccess(status)) return undefined;
  const wait = /^\d+(?:\.\d+)?$/.test(value)
    ? Number(value) * 1000
    : Date.parse(value) - (Date.parse(headers.date ?? "") || now);
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

export function tooLarge(maxBytes: number): PageError {
  return new PageError("too_large", `the reply is over ${maxBytes} bytes (DOWNLOAD_MAXSIZE)`);
}

export function timedOut(timeoutMs: number): PageError {
  return new PageError("timeout", `no complete reply within ${timeoutMs / 1000} s (DOWNLOAD_TIMEOUT)`, {
    transient: true,
  });
}
