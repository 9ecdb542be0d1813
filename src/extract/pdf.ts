import { once } from "node:events";
import { createRequire } from "node:module";
import { unescape as decodeEscapes } from "node:querystring";
import { Worker } from "node:worker_threads";
import pLimit from "p-limit";
import { codeOf, messageOf, PageError } from "../core/errors.ts";
import type { ItemValues } from "../core/item.ts";
import { MAX_PAGE_WORK_MS } from "../core/limits.ts";
import { strptime } from "../core/strftime.ts";
import { blankItem } from "./fields/item.ts";

const MAX_READER_MB = 1024;
const readers = pLimit(2);

/** In a thread of its own, since PDF.js can be neither timed out nor capped in memory from outside. */
const READER = `
const { workerData: { library, bytes }, parentPort } = require("node:worker_threads");
const { getDocumentProxy, extractText } = require(library);
getDocumentProxy(bytes, { isEvalSupported: false, verbosity: 0 }).then(async (pdf) => {
  const [{ text }, { info }] = await Promise.all([extractText(pdf), pdf.getMetadata()]);
  parentPort.postMessage({ pages: text, info: { Title: info.Title, Author: info.Author, CreationDate: info.CreationDate } });
});`;

interface PdfText {
  pages: string[];
  info: Record<"Title" | "Author" | "CreationDate", unknown>;
}

async function read(bytes: Uint8Array): Promise<PdfText> {
  const workerData = { library: createRequire(import.meta.url).resolve("unpdf"), bytes: new Uint8Array(bytes) };
  const worker = new Worker(READER, {
    eval: true,
    execArgv: [],
    workerData,
    stdout: true,
    resourceLimits: { maxOldGenerationSizeMb: MAX_READER_MB },
  });
  try {
    const [reading] = await once(worker, "message", { signal: AbortSignal.timeout(MAX_PAGE_WORK_MS) });
    return reading;
  } catch (error) {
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

/** @throws PageError */
export async function pdfItem(url: string, foundOn: string | null, bytes: Uint8Array): Promise<ItemValues> {
  const { pages, info } = await readers(() => read(bytes));
  const declared = (value: unknown) => (typeof value === "string" && value.trim()) || null;
  const linked = pdfLinkItem(url, foundOn);
  return {
    ...linked,
    title: declared(info.Title) ?? linked.title,
    content: pages
      .map((page) => page.trim())
      .filter(Boolean)
      .join("\n\n"),
    author: declared(info.Author),
    published_date: strptime(/\d{8}/.exec(declared(info.CreationDate) ?? "")?.[0] ?? "", "%Y%m%d") ?? null,
    metadata: { ...linked.metadata, pages: pages.length },
  };
}
