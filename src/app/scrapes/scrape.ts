// One URL as a document, without a spider, and with nothing stored.
import { ConfigError, PageError } from "../../core/errors.ts";
import type { DocumentContent, DocumentOptions } from "../../extract/document/document.ts";
import { DOCUMENT_TYPES } from "../../extract/document/read-document.ts";
import { pdfDocument } from "../../extract/document/text-document.ts";
import { readPdf } from "../../extract/pdf.ts";
import { isPdf, isSuccess, type Reply, redirectTarget } from "../../net/reply.ts";
import type { Rendered } from "../../render/tab.ts";
import type { Spider } from "../../spider/spider.ts";
import { httpUrl } from "../../spider/values.ts";
import { PAGE_POOL } from "../runtime/page-pool.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { useCase } from "../runtime/use-case.ts";
import { type Errand, inTurn, withinTimeout } from "./errand.ts";
import { naming, type Requests, withRequests } from "./requests.ts";
import { documentSchema, type ScrapedDocument, type ScrapeOptions, scrapeOptionsSchema } from "./schemas.ts";
import { asDataUrl, screenOf, screenshotWarnings } from "./screen.ts";
import { SITES } from "./sites.ts";

type ReadingOptions = ScrapeOptions & Pick<DocumentOptions, "findsLeads">;

interface ReadReply extends Rendered {
  content: DocumentContent;
}

/** The settings that make a spider's requests those of the scrape. */
export function requestSettings({ headers, mobile, waitFor }: ScrapeOptions, ownAgent: string) {
  return {
    DEFAULT_REQUEST_HEADERS: headers,
    // Sites tell a phone by this word.
    USER_AGENT: mobile ? `${ownAgent} Mobile` : ownAgent,
    PLAYWRIGHT_DELAY: waitFor / 1000,
  } satisfies Partial<Spider["settings"]>;
}

/** Gives the reply's document, or the URL that the page sends its visitors to. */
async function readReply(first: Reply, options: ReadingOptions, requests: Requests, errand: Errand) {
  const { runtime, signal } = errand;
  const wantsBrowser = options.waitFor > 0 || options.screenshot !== undefined;
  let shown: Rendered = { reply: first };
  for (;;) {
    const { reply, rendering } = shown;
    errand.activity = "reading the page";
    if (isPdf(reply) && isSuccess(reply.status)) {
      const pdf = await readPdf(reply.body, { maxPages: options.maxPdfPages, signal });
      return { ...shown, content: pdfDocument(pdf, options) };
    }
    const job = { reply, rendering, wantsBrowser, options };
    const step = await runtime.use(PAGE_POOL).document(job, runtime.use(SITES).spider, signal);
    if (step.next === "done") return { ...shown, content: step.content };
    if (step.next === "redirect") return new URL(step.url);
    shown = { rendering: {}, ...(await requests.render(reply, screenOf(options))) };
    const target = redirectTarget(shown.reply);
    if (target) return target;
  }
}

/** @throws PageError, ScrapaiError `too_slow`, or the signal's reason */
export async function fetchDocument(
  url: string,
  options: ReadingOptions,
  requests: Requests,
  errand: Errand,
): Promise<ScrapedDocument & Pick<DocumentContent, "leads">> {
  const body = { alsoTypes: DOCUMENT_TYPES, readsErrorPage: true };
  const read = (reply: Reply) => readReply(reply, options, requests, errand);
  const { reply, rendering, screenshot, content } = await requests.follow<ReadReply>(url, body, read);
  return {
    source_url: url,
    url: reply.url,
    status: reply.status,
    content_type: reply.headers["content-type"] ?? null,
    rendered: rendering?.html !== undefined,
    ...content,
    ...(screenshot && { screenshot: asDataUrl(screenshot) }),
    warnings: [...content.warnings, ...screenshotWarnings(screenshot, options)],
  };
}

async function scrape(url: string, options: ScrapeOptions, errand: Errand): Promise<ScrapedDocument> {
  const settings = requestSettings(options, errand.runtime.use(SITES).spider.settings.USER_AGENT);
  try {
    return await withRequests(errand, url, settings, (requests) => fetchDocument(url, options, requests, errand));
  } catch (error) {
    throw error instanceof PageError ? naming(url, error) : error;
  }
}

/** @throws ConfigError for options that cannot go together */
export function checkScrapeOptions({ waitFor, timeout }: ScrapeOptions, { optionName }: Runtime): void {
  if (waitFor < timeout) return;
  const fix = `Make it shorter than ${optionName("timeout")}, which is ${timeout}.`;
  throw new ConfigError({ key: optionName("waitFor"), problem: `${waitFor} leaves no time for the page`, fix });
}

/**
 * A site's error page is a document, with its `status` and a warning.
 * @throws PageError if the page cannot be had, or ScrapaiError `busy` or `too_slow`
 */
export const scrapePage = useCase(
  { input: scrapeOptionsSchema.extend({ url: httpUrl }), output: documentSchema },
  async (runtime, { url, ...options }, context) => {
    checkScrapeOptions(options, runtime);
    return withinTimeout(runtime, options.timeout, context, (errand) =>
      inTurn(errand, url, () => scrape(url, options, errand)),
    );
  },
);
