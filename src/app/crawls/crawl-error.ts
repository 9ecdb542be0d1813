import { ScrapaiError } from "../../core/errors.ts";
import type { CrawlSummary } from "./crawl-summary.ts";

export function whyNothingFetched({
  reasons: [first],
  stop_reason,
}: Pick<CrawlSummary, "reasons" | "stop_reason">): string {
  if (first) return `No page could be fetched. ${first.url}: ${first.message ?? first.reason}.`;
  return `No page could be fetched${stop_reason === "timeout" ? " before the timeout" : ""}.`;
}

/** A crawl that could fetch no page at all, left work undone because a host stayed down, or could not hand on what it stored. */
export class CrawlError extends ScrapaiError {
  override name = "CrawlError";
  readonly summary: CrawlSummary;

  constructor(summary: CrawlSummary, code = "nothing_fetched", message = whyNothingFetched(summary)) {
    super(code, message);
    this.summary = summary;
  }
}
