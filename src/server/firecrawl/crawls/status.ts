// What Firecrawl's clients read of a crawl or a batch: its status with its documents, and its errors.
import { CRAWL_LIMITS, readScrapeFailures, readScrapeSet, wellFormedJson } from "../../../app/index.ts";
import { jsonReply } from "../../http/json.ts";
import type { HttpContext, Serving } from "../../parts.ts";
import { firecrawlDocument } from "../document.ts";
import { firecrawlCodeOf } from "../failures.ts";
import { asWarning } from "../fields.ts";

/** The use case refuses what is no number. */
function numberIn({ req }: HttpContext, name: string): number | undefined {
  const text = req.query(name);
  return text ? Number(text) : undefined;
}

const ownUrlWith = (http: HttpContext, query: string) => `${http.get("origin")}${http.req.path}?${query}`;

/** A document's size changes a little in translation, so the cut is made on what is sent. The first always fits. */
function fitting(documents: readonly string[]): string[] {
  let bytes = 0;
  return documents.filter((json, index) => {
    bytes += Buffer.byteLength(json) + ",".length;
    return index === 0 || bytes <= CRAWL_LIMITS.maxReplyBytes;
  });
}

export async function answerStatus(http: HttpContext, id: string, { runtime }: Serving): Promise<Response> {
  const skip = numberIn(http, "skip") ?? 0;
  const limit = numberIn(http, "limit");
  const { state, error, completed, total, expires_at, warnings, documents } = await readScrapeSet(runtime, {
    id,
    skip,
    limit,
  });
  const data = fitting(
    documents.map(({ document, scrape_id }) => JSON.stringify(firecrawlDocument(document, { scrapeId: scrape_id }))),
  );
  const nextSkip = skip + data.length;
  const nextQuery = limit === undefined ? `skip=${nextSkip}` : `skip=${nextSkip}&limit=${limit}`;
  const head = {
    // With false, the JS client would poll a failed job for ever.
    success: true,
    status: state,
    completed,
    total,
    creditsUsed: completed,
    expiresAt: expires_at,
    // Some clients follow it without a pause, so it is there only if more documents exist now.
    next: nextSkip < completed ? ownUrlWith(http, nextQuery) : undefined,
    error: state === "failed" ? error : undefined,
    ...asWarning(warnings),
  };
  const body = `${JSON.stringify(head).slice(0, -"}".length)},"data":[${data.join(",")}]}`;
  return http.body(wellFormedJson(body), 200, { "content-type": "application/json" });
}

export async function answerErrors(http: HttpContext, setId: string, { runtime }: Serving): Promise<Response> {
  const { failures, has_more } = await readScrapeFailures(runtime, { id: setId, after: numberIn(http, "after") });
  const errors = failures
    .filter(({ code }) => code !== "robots")
    .map(({ id, at, url, code, message }) => ({
      id: String(id),
      timestamp: at,
      url,
      code: firecrawlCodeOf(code),
      error: message,
    }));
  const robotsBlocked = failures.filter(({ code }) => code === "robots").map(({ url }) => url);
  if (!has_more) return jsonReply(http, { errors, robotsBlocked });
  // Firecrawl does not page this list, so its clients would drop `next`. They do show an entry.
  const next = ownUrlWith(http, `after=${failures.at(-1)?.id}`);
  const more = { id: "more", url: next, error: "There are more errors than one reply holds. This URL gives the next." };
  return jsonReply(http, { errors: [...errors, more], robotsBlocked, next });
}
