/** Names in `EXTRACTOR_ORDER`, each with the `source` that is stored when it wins. */
export const SOURCES = {
  learned: "learned",
  trafilatura: "trafilatura",
  newspaper: "newspaper4k",
  custom: "custom",
  playwright: "playwright",
  readability: "readability",
  justext: "justext",
  goose: "goose",
  boilerpipe: "boilerpipe",
  "boilerpipe:article": "boilerpipe:article",
  "boilerpipe:default": "boilerpipe:default",
  "boilerpipe:canola": "boilerpipe:canola",
  "boilerpipe:largest": "boilerpipe:largest",
  text: "text",
  readerlm: "readerlm",
} as const;

export type ExtractorName = keyof typeof SOURCES;
export type Source = (typeof SOURCES)[ExtractorName];

export const EXTRACTOR_NAMES = Object.keys(SOURCES) as [ExtractorName, ...ExtractorName[]];
export const DEFAULT_ORDER: readonly ExtractorName[] = ["learned", "trafilatura", "newspaper"];

export const FOCUSES = ["balanced", "precision", "recall", "all"] as const;
export type Focus = (typeof FOCUSES)[number];
/** The focuses under which an extractor still weighs each block. */
export type Leaning = Exclude<Focus, "all">;

/** The callback that sends a page through the chain. */
export const ARTICLE_CALLBACK = "parse_article";
