import { ConfigError, type Extraction, extractPage, type Log } from "../app/index.ts";
import type { ExtractorName, Focus } from "../core/extractor-names.ts";
import type { PluginSource } from "../core/plugins.ts";
import type { SpiderSettings } from "../spider/definition.ts";
import { runHere } from "./here.ts";
import { knownOptions, warn } from "./ignored-options.ts";

export type { Extraction };

export interface ExtractOptions {
  /** The page's address, for absolute links and as a source of metadata. */
  url?: string | null | undefined;
  /** As `EXTRACTOR_ORDER`. It may name a plugin's extractor. */
  order?: readonly (ExtractorName | (string & {}))[] | undefined;
  /** As `EXTRACTION_FOCUS`. */
  focus?: Focus | undefined;
  /** Any other settings of a spider, such as `CUSTOM_SELECTORS`. */
  settings?: SpiderSettings | undefined;
  /** Whether to give `marked`. */
  explain?: boolean | undefined;
  /** Beside those that `SCRAPAI_PLUGINS` names. */
  plugins?: readonly PluginSource[] | undefined;
}

const OPTIONS = { url: true, order: true, focus: true, settings: true, explain: true, plugins: true } as const;

const warnOfSetting: Log = (_level, problem) => warn("extract", { problem });

/**
 * Finds the article and the record in one page, on the caller's thread. Bad HTML never throws, and nothing is fetched unless the order
 * reaches `playwright` or `readerlm`.
 * @throws ConfigError for a bad option
 */
export async function extract(html: string | Uint8Array, options: ExtractOptions = {}): Promise<Extraction> {
  const { plugins, url, explain, ...chain } = knownOptions("extract", options, OPTIONS);
  if (typeof html !== "string" && !(html instanceof Uint8Array))
    throw new ConfigError({ key: "html", problem: "must be a string or bytes", fix: "Read the page first." });
  // Programs in JavaScript may pass a URL object, or anything that is true.
  const input = { ...chain, html, url: url ? String(url) : null, explain: Boolean(explain) };
  return runHere({ plugins, mayLackEnvFile: true }, (runtime) => extractPage(runtime, input, { log: warnOfSetting }));
}
