/**
 * The built-in extractors, as `EXTRACTOR_ORDER` names them. Spider files are checked without loading any extractor, so the
 * names are here. Add a name, and the compiler asks for its function in extract/extractors.ts.
 */
export const EXTRACTOR_NAMES = [
  "learned",
  "trafilatura",
  "newspaper",
  "custom",
  "playwright",
  "readability",
  "justext",
  "goose",
  "boilerpipe",
  "boilerpipe:article",
  "boilerpipe:default",
  "boilerpipe:canola",
  "boilerpipe:largest",
  "text",
  "readerlm",
] as const;

export type BuiltInExtractor = (typeof EXTRACTOR_NAMES)[number];

/** Any text, for a plugin's extractor. Written so, it leaves an editor completing the built-in names. */
type PluginsOwn = string & {};

export type ExtractorName = BuiltInExtractor | PluginsOwn;
export type Source = Exclude<BuiltInExtractor, "newspaper"> | "newspaper4k" | PluginsOwn;

/** The `source` that is stored when an extractor wins: its name, but for the one that Python ScrapAI stored otherwise. */
export function sourceOf(name: ExtractorName): Source {
  return name === "newspaper" ? "newspaper4k" : name;
}

/** The `source` of an item whose page has a record, and too little text for an article. */
export const RECORD_SOURCE = "record";

export const DEFAULT_ORDER: readonly ExtractorName[] = ["learned", "trafilatura", "newspaper"];

export const FOCUSES = ["balanced", "precision", "recall", "all"] as const;
export type Focus = (typeof FOCUSES)[number];
/** The focuses under which an extractor still weighs each block. */
export type Leaning = Exclude<Focus, "all">;

/** The callback that sends a page through the chain. */
export const ARTICLE_CALLBACK = "parse_article";
