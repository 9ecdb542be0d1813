import { type Extraction, type ExtractOptions, extract as extractHtml } from "../app/pages/extract.ts";
import { runHere } from "./here.ts";
import { knownOptions, warn } from "./ignored-options.ts";

export type { Extraction, ExtractOptions };

/**
 * Finds the article in one page. Bad HTML never throws, and nothing is fetched unless the order reaches `playwright` or `readerlm`.
 * @throws ConfigError for a bad option
 */
export function extract(html: string | Uint8Array, options: ExtractOptions = {}): Promise<Extraction> {
  const known = knownOptions("extract", options, {
    url: true,
    order: true,
    focus: true,
    settings: true,
    explain: true,
  });
  return runHere({}, (runtime) => extractHtml(runtime, html, known, (problem) => warn("extract", problem)));
}
