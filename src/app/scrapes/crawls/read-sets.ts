// What a caller may know of a crawl or a batch. It all comes from the database, so any server can answer for any of them.
import { z } from "zod";
import { now } from "../../../core/clock.ts";
import { NotFoundError } from "../../../core/errors.ts";
import { folderOf } from "../../../extract/document/site-links.ts";
import { KEEP_SCRAPES_MS, SCRAPE_SET_STATES, type ScrapeSet, type StoredDocument } from "../../../store/scrapes.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { useCase } from "../../runtime/use-case.ts";
import { documentSchema, type ScrapedDocument } from "../schemas.ts";
import { CRAWL_LIMITS } from "./limits.ts";
import { crawlPlanSchema, planOf } from "./plan.ts";

const DEFAULT_DOCUMENTS = 100;

export const setIdInput = z.guid("is not a UUID").toLowerCase();

export const noSuchSet = () =>
  new NotFoundError({
    problem: "There is no such job",
    fix: "Check the id. Results are deleted 24 hours after the end.",
  });

/** @throws NotFoundError */
export async function findSet(runtime: Runtime, id: string): Promise<ScrapeSet> {
  const set = await (await runtime.store()).scrapes.find(id);
  if (!set) throw noSuchSet();
  return set;
}

export const keptDocumentSchema = z.object({ scrape_id: z.string(), document: documentSchema });

export const keptDocument = ({ scrapeId, json }: StoredDocument) => ({
  scrape_id: scrapeId,
  document: JSON.parse(json) as ScrapedDocument,
});

/** The commonest surprise: a crawl that begins at a page finds nothing below it. */
function folderHint(set: ScrapeSet): string | false {
  const plan = planOf(set);
  const hasOnlyStart = set.state === "completed" && set.documents === 1 && set.waiting + set.failures === 0;
  if (!plan || !hasOnlyStart || plan.crawlEntireDomain) return false;
  const folder = folderOf(new URL(plan.url));
  return folder !== "/" && `No other page was found below ${folder}. Set crawlEntireDomain for the whole site.`;
}

function warningsOf(set: ScrapeSet): string[] {
  const { documents, maxDocuments, waiting, failures, sendFailures, lostMessages, sendError } = set;
  const sentences: (string | false)[] = [
    set.error ?? false,
    documents === maxDocuments && waiting > 0 && `It stopped at its limit of ${maxDocuments}, with more pages to go.`,
    failures > 0 && `${failures} of its URLs gave no document: see /errors.`,
    folderHint(set),
    ...set.warnings,
    sendFailures > 0 && `Its webhook is failing, and will be tried again: ${sendError}.`,
    lostMessages > 0 && `${lostMessages} of its webhook's messages could not be delivered: ${sendError}.`,
  ];
  return sentences.filter((sentence) => sentence !== false);
}

const statusInput = z.object({
  id: setIdInput,
  skip: z.int().min(0).default(0),
  limit: z.int().min(1).default(DEFAULT_DOCUMENTS).describe("Fewer come if they are many or large."),
});

const statusOutput = z.object({
  state: z.enum(SCRAPE_SET_STATES),
  error: z.string().nullable(),
  completed: z.int().describe("How many documents it has."),
  total: z.int().describe("With the pages that it has yet to scrape."),
  expires_at: z.string(),
  warnings: z.array(z.string()).describe("The error, why pages may be missing, and what it waits for."),
  documents: z.array(keptDocumentSchema),
});

/** A document keeps its place for good, and new ones come last. @throws NotFoundError */
export const readScrapeSet = useCase(
  { input: statusInput, output: statusOutput },
  async (runtime, { id, skip, limit }) => {
    const { scrapes, jobs } = await runtime.store();
    const set = await findSet(runtime, id);
    const end = Math.min(skip + Math.min(limit, CRAWL_LIMITS.maxDocumentsInReply), set.documents);
    const documents = [];
    for await (const stored of scrapes.documents(set.id, { skip, end, maxBytes: CRAWL_LIMITS.maxReplyBytes }))
      documents.push(keptDocument(stored));
    // Its deletion may have begun meanwhile, and a part must not pass for the whole.
    if (set.expiresAt !== null && set.expiresAt <= now()) throw noSuchSet();
    const wait = set.state === "scraping" ? (await jobs.findHead(set.jobId))?.waitingFor : undefined;
    return {
      state: set.state,
      error: set.error,
      completed: set.documents,
      total: Math.min(set.documents + set.waiting, set.maxDocuments),
      expires_at: new Date(set.expiresAt ?? now() + KEEP_SCRAPES_MS).toISOString(),
      warnings: [...(wait ? [wait.message] : []), ...warningsOf(set)],
      documents,
    };
  },
);

const failuresOutput = z.object({
  failures: z.array(z.object({ id: z.int(), url: z.string(), at: z.string(), code: z.string(), message: z.string() })),
  has_more: z.boolean(),
});

/** Oldest first. @throws NotFoundError */
export const readScrapeFailures = useCase(
  { input: z.object({ id: setIdInput, after: z.int().min(0).default(0) }), output: failuresOutput },
  async (runtime, { id, after }) => {
    const most = CRAWL_LIMITS.maxFailuresInReply;
    const set = await findSet(runtime, id);
    const failures = await (await runtime.store()).scrapes.failures(set.id, after, most + 1);
    return { failures: failures.slice(0, most), has_more: failures.length > most };
  },
);

const activeOutput = z.array(
  z.object({ id: z.string(), created_at: z.string(), limit: z.int(), plan: crawlPlanSchema }),
);

/** The crawls that have not ended, oldest first. Their headers and webhooks are left out, since those may hold secrets. */
export const listActiveCrawls = useCase({ input: z.object({}), output: activeOutput }, async (runtime) => {
  const { scrapes } = await runtime.store();
  const active: z.output<typeof activeOutput> = [];
  for (const { uuid } of (await scrapes.open()).filter(({ kind }) => kind === "crawl")) {
    const set = await scrapes.find(uuid);
    const plan = set && planOf(set);
    if (plan) active.push({ id: uuid, created_at: set.createdAt, limit: set.maxDocuments, plan });
  }
  return active;
});
