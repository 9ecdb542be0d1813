// A reply's whole share of the CPU on its way to a document. Plain data goes in and out, so that it can move to a thread.
import { PageError } from "../../core/errors.ts";
import { LIKELIEST_CHARSET } from "../../core/garbled.ts";
import type { Reason } from "../../core/outcomes.ts";
import { Page } from "../../html/page.ts";
import { refreshTarget } from "../../html/refresh.ts";
import { isBinary } from "../../net/binary.ts";
import { contentType, isHtml, isSuccess, type Reply, statusText } from "../../net/reply.ts";
import type { Settings } from "../../spider/settings.ts";
import { embeddedBlocks } from "../embedded.ts";
import { wallOf } from "../walls/wall.ts";
import type { DocumentContent, DocumentOptions } from "./document.ts";
import { documentOf } from "./page-document.ts";
import { mayBeRendered, needsScripts } from "./scripts.ts";
import { textDocument } from "./text-document.ts";

export interface DocumentJob {
  /** It is neither a redirect nor a PDF. */
  reply: Omit<Reply, "latencyMs">;
  /** Absent until the browser has been tried. */
  rendering?: { html?: string | undefined; failure?: Reason | undefined } | undefined;
  /** The browser is wanted whether or not the page needs it. */
  wantsBrowser: boolean;
  options: DocumentOptions;
}

export type DocumentStep =
  { next: "redirect"; url: string } | { next: "render" } | { next: "done"; content: DocumentContent };

/** The media types whose bodies are worth fetching. Some servers send a PDF as a download. */
export const DOCUMENT_TYPES = /^text\/|json|xml$|javascript|yaml|toml|pdf|download|binary/;

const UNDECODABLE = /\ufffd/g;
const DECODED_BEYOND_ASCII = /[^\p{ASCII}\ufffd]/gu;

/** Nobody has named the site's charset. A page that declares none is UTF-8, unless most of it that is not ASCII fails as that. */
function decode({ url, body, headers }: DocumentJob["reply"]): Page {
  const bytes = { url, body, charset: contentType(headers).charset };
  const page = Page.decode(bytes, "UTF-8");
  const faults = page.html.match(UNDECODABLE)?.length ?? 0;
  const isOtherCharset = faults > 0 && faults > (page.html.match(DECODED_BEYOND_ASCII)?.length ?? 0);
  return isOtherCharset ? Page.decode(bytes, LIKELIEST_CHARSET) : page;
}

function otherDocument({ reply, options }: DocumentJob): DocumentContent {
  const { type, charset } = contentType(reply.headers);
  const wasNotFetched = reply.body.length === 0 && type !== undefined && !DOCUMENT_TYPES.test(type);
  if (!wasNotFetched && !isBinary(reply.body, charset)) return textDocument(decode(reply).html, type, options);
  if (!isSuccess(reply.status)) return textDocument("", undefined, options);
  throw new PageError("not_html", `it is neither a page, text nor a PDF, and is served as ${type ?? "no stated type"}`);
}

/** Browsers show plain text and JSON as they are, even if they begin with a tag, but old servers send pages as plain text. */
function isPage({ reply }: DocumentJob): boolean {
  return isHtml(reply) && !/json|markdown/.test(contentType(reply.headers).type ?? "");
}

/** A shell whose scripts could not be run has nothing to give, unless it carries its text as data. */
function unrenderedDocument(page: Page, failure: Reason, job: DocumentJob, settings: Settings): DocumentContent {
  const isEmptyShell = wallOf(page, settings)?.code === "app_shell" && embeddedBlocks(page).length === 0;
  if (job.wantsBrowser || isEmptyShell) throw PageError.from(failure);
  const content = documentOf(page, job.options, settings);
  const message = `The page may need its scripts, but could not be rendered: ${failure.message.replace(/\.$/, "")}.`;
  return { ...content, warnings: [{ code: failure.code, message }, ...content.warnings] };
}

function pageStep(job: DocumentJob, settings: Settings): DocumentStep {
  const { reply, rendering, wantsBrowser, options } = job;
  const fetched = decode(reply);
  const page = rendering?.html === undefined ? fetched : new Page(rendering.html, reply.url, fetched.encoding);
  // An error page often sends its visitors to the home page, which must not pass for the page that was asked for.
  const movedTo = isSuccess(reply.status) ? refreshTarget(page) : undefined;
  if (movedTo !== undefined) return { next: "redirect", url: movedTo };
  if (rendering?.failure) return { next: "done", content: unrenderedDocument(page, rendering.failure, job, settings) };
  if (!rendering) {
    const isWorthBrowser = wantsBrowser || (isSuccess(reply.status) && needsScripts(page, options, settings));
    if (isWorthBrowser && mayBeRendered(page, settings)) return { next: "render" };
  }
  return { next: "done", content: documentOf(page, options, settings) };
}

/** The status says more than a guess that the page means "not found". */
function withStatusWarning(content: DocumentContent, status: number): DocumentContent {
  if (isSuccess(status)) return content;
  const message = `The site answered ${statusText(status)}, so this is its error page.`;
  const others = content.warnings.filter(({ code }) => code !== "soft_404");
  return { ...content, warnings: [{ code: "http_status", message }, ...others] };
}

/** It sets no time limit. @throws PageError */
export function readDocument(job: DocumentJob, settings: Settings): DocumentStep {
  const step = isPage(job) ? pageStep(job, settings) : ({ next: "done", content: otherDocument(job) } as const);
  return step.next === "done" ? { next: "done", content: withStatusWarning(step.content, job.reply.status) } : step;
}
