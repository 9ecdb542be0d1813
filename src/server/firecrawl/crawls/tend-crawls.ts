// The webhooks of crawls and batches, in Firecrawl's shape.
import { type Runtime, type ScrapeNews, tendScrapeSets, wellFormedJson } from "../../../app/index.ts";
import { keptSecret } from "../../http/token.ts";
import type { BackgroundWork } from "../../parts.ts";
import { firecrawlDocument } from "../document.ts";

const TYPE_PREFIXES = { crawl: "crawl", batch: "batch_scrape" };

/** @throws if it is not set, and its file cannot be made */
export const webhookSecret = (runtime: Runtime) =>
  runtime.variable("SCRAPAI_WEBHOOK_SECRET")?.trim() || keptSecret(runtime, "webhook.key");

function bodyOf({ id, kind, event, messageId, error, documents, metadata }: ScrapeNews): string {
  const message = {
    success: error === null,
    type: `${TYPE_PREFIXES[kind]}.${event}`,
    id,
    webhookId: messageId,
    data: documents.map(({ document, scrape_id }) => firecrawlDocument(document, { scrapeId: scrape_id })),
    error: error ?? undefined,
    metadata,
  };
  return wellFormedJson(JSON.stringify(message));
}

export const tendCrawls: BackgroundWork = ({ runtime, stopping: signal, log }) => {
  let known: string | undefined;
  const secret = () => {
    known ??= webhookSecret(runtime);
    return known;
  };
  return tendScrapeSets(runtime, { messages: { secret, bodyOf } }, { signal, log });
};
