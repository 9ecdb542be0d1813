import { PageError } from "../../core/errors.ts";
import type { Prober } from "../../crawl/prober.ts";

/** What a sample has shown so far. */
export interface SampleFindings {
  /** The site's addresses that links, sitemaps and feeds have shown. */
  addresses: number;
  /** The sampled pages that are judged to be content. */
  contentPages: number;
}

/** The way to the site. It stays on the main thread, where each host's pace is kept. */
export interface SiteReader extends Pick<Prober, "read" | "render"> {
  /** How many requests have been made so far. */
  requestCount(): Promise<number>;
  noteFindings(findings: SampleFindings): Promise<void>;
}

/** For a page that the sample can do without. Gives undefined if it cannot be had, and throws any other error. */
export async function unlessPageFails<T>(fetching: Promise<T>): Promise<T | undefined> {
  try {
    return await fetching;
  } catch (error) {
    if (error instanceof PageError) return undefined;
    throw error;
  }
}
