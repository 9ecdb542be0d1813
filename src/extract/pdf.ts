import { once } from "node:events";
import { createRequire } from "node:module";
import { unescape as decodeEscapes } from "node:querystring";
import { Worker } from "node:worker_threads";
import pLimit from "p-limit";
import { codeOf, messageOf, PageError } from "../core/errors.ts";
import type { ItemValues } from "../core/item.ts";
import { MAX_PAGE_WORK_MS } from "../core/limits.ts";
import { strptime } from "../core/strftime.ts";
import { untilAborted } from "../net/waiting.ts";
import { blankItem } from "./fields/item.ts";

const MAX_READER_MB = 1024;
const readers = pLimit(2);

/** In a thread of its own, since PDF.js can be neither timed out nor capped in memory from outside. */
const READER = `
const { workerData: { library, bytes, maxPages }, parentPort } = require("node:worker_threads");
const { getDocumentProxy, extractText } = require(library);
getDocumentProxy(bytes, { isEvalSupported: false, verbosity: 0 }).then(async (pdf) => {
  const [{ text }, { info }] = await Promise.all([extractText(pdf), pdf.getMetadata()]);
  parentPort.postMessage({ pages: text.slice(0, maxPages), pageCount: text.length, info: { Title: info.Title, Author: info.Author, CreationDate: info.CreationDate } });
});`;

export interface PdfText {
  /** Those that were wanted. */
  pages: string[];
  pageCount: number;
  info: Record<"Title" | "Author" | "CreationDate", unknown>;
}

interface PdfOptions {
  maxPages?: number | undefined;
  signal?: AbortSignal | undefined;
}

async function read(bytes: Uint8Array, { maxPages, signal }: PdfOptions): Promise<PdfText> {
  signal?.throwIfAborted();
  const library = createRequire(import.meta.url).resolve("unpdf");
  const workerData = { library, bytes: new Uint8Array(bytes), maxPages };
  const worker = new Worker(READER, {
    eval: true,
    execArgv: [],
    workerData,
    stdout: true,
    resourceLimits: { maxOldGenerationSizeMb: MAX_READER_MB },
  });
  try {
    const answered = once(worker, "message", { signal: AbortSignal.timeout(MAX_PAGE_WORK_MS) });
    const [reading] = await (signal ? untilAborted(answered, signal) : answered);
    return reading;
  } catch (error) {
    signal?.throwIfAborted();
    if (codeOf(error) === "ABORT_ERR")
      throw new PageError("too_slow", `reading the PDF took over ${MAX_PAGE_WORK_MS / 1000} s`);
    throw new PageError("bad_pdf", `the PDF cannot be read: ${messageOf(error)}`);
  } finally {
    await worker.terminate();
  }
}

/** The item of a PDF that is known only by its link. */
export function pdfLinkItem(url: string, foundOn: string | null): ItemValues {
  const title = decodeEscapes(new URL(url).pathname.split("/").at(-1) ?? "");
  return { ...blankItem(url, { content_type: "pdf", found_on: foundOn }), title, content: "", source: "pdf" };
}

/** @throws PageError, or the signal's reason */
export const readPdf = (bytes: Uint8Array, options: PdfOptions = {}) => readers(() => read(bytes, options));

export function pdfPlainText({ pages }: PdfText): string {
  const texts = pages.map((page) => page.trim());
  return texts.filter(Boolean).join("\n\n");
}

/** What the file says of itself. */
export function pdfFacts({ info }: PdfText): Record<"title" | "author" | "published_date", string | null> {
  const declared = (value: unknown) => (typeof value === "string" && value.trim()) || null;
  return {
    title: declared(info.Title),
    author: declared(info.Author),
    published_date: strptime(/\d{8}/.exec(declared(info.CreationDate) ?? "")?.[0] ?? "", "%Y%m%d") ?? null,
  };
}

/** @throws PageError */
export async function pdfItem(url: string, foundOn: string | null, bytes: Uint8Array): Promise<ItemValues> {
  const pdf = await readPdf(bytes);
  const facts = pdfFacts(pdf);
  const linked = pdfLinkItem(url, foundOn);
  return {
    ...linked,
    ...facts,
    title: facts.title ?? linked.title,
    content: pdfPlainText(pdf),
    metadata: { ...linked.metadata, pages: pdf.pageCount },
  };
}
