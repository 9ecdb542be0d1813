export { ConfigError, definePlugin, lostMuch, type Problem, ScrapaiError } from "./app/index.ts";
export type { Article, ArticleMetadata, Attempt, Origin } from "./core/article.ts";
export type { ExtractorName, Focus, Source } from "./core/extractor-names.ts";
export type { Item, ItemChangeRecord } from "./core/item.ts";
export type { LeftOut, Loss, LostPages } from "./core/left-out.ts";
export type { Outcome, ReasonCode } from "./core/outcomes.ts";
export type {
  HookContext,
  ItemRow,
  Plugin,
  PluginArticle,
  PluginExtractor,
  PluginPage,
  PluginProcessor,
  PluginRequest,
  PluginSource,
} from "./core/plugins.ts";
export type {
  EventOffer,
  EventRecord,
  JobRecord,
  PageRecord,
  Post,
  ProductRecord,
  RecipeRecord,
  RecordType,
  ThreadRecord,
} from "./core/records.ts";
export type { MarkedRun } from "./extract/marked-page.ts";
export * from "./library/chunks.ts";
export * from "./library/crawl.ts";
export * from "./library/extract.ts";
export * from "./library/items.ts";
export * from "./library/open.ts";
export type { SpiderDefinition, SpiderSettings } from "./spider/definition.ts";
export type { CrawlProgress } from "./store/tally.ts";
