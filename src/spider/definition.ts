import type { ExtractorName } from "../core/extractor-names.ts";
import type { CssSelector } from "../html/css.ts";
import type { XPathSelector } from "../html/xpath.ts";
import type { Pattern } from "./pattern.ts";
import type { Callback, ParsedSpider, Rule } from "./schema.ts";
import type { Settings } from "./settings.ts";

/** A parsed value as it is written in a file: selectors and patterns are text, and every key is optional. */
type Written<T> = T extends CssSelector | XPathSelector | Pattern
  ? string
  : T extends (infer Entry)[]
    ? readonly Written<Entry>[]
    : T extends object
      ? { [Key in keyof T]?: Written<T[Key]> | null }
      : T;

export type SpiderSettings = Written<Omit<Settings, "EXTRACTOR_ORDER" | "READERLM_SCHEMA">> & {
  EXTRACTOR_ORDER?: readonly ExtractorName[];
  READERLM_SCHEMA?: Record<string, unknown>;
};

type FieldDirective = { css?: string; xpath?: string; get_all?: boolean; to_text?: boolean; to_markdown?: boolean };

/** A spider file's content, for programs that build one in code. */
export type SpiderDefinition = Written<Omit<ParsedSpider, "rules" | "callbacks" | "settings">> & {
  rules?: readonly Written<Rule>[];
  callbacks?: Record<string, Record<keyof Callback, Record<string, FieldDirective>>>;
  settings?: SpiderSettings;
};
