import { lazyStream, lazyUseCase } from "../runtime/lazy.ts";

export { fieldsAsText } from "../../core/item.ts";
export { type Chunk, chunksOf, textToChunk } from "../../export/chunks.ts";
export {
  EXPORT_CONTENT_TYPES,
  EXPORT_FORMATS,
  type ExportFormat,
  formatOfPath,
  MIN_CHUNK_CHARS,
  type OneFileFormat,
} from "../../export/terms.ts";
export { LOWEST_THRESHOLD, MIN_LIKENESS } from "../../store/sketch.ts";
export type { ExportEvent, ExportInput } from "./export-items.ts";
export type { Feed } from "./feeds/manage-feeds.ts";
export type { VersionWithDiff } from "./one-item.ts";
export type { ExportReport, SaveExportInput } from "./save-export.ts";

export const readItems = lazyStream(async () => (await import("./read-items.ts")).readItems);
export const getItem = lazyUseCase(async () => (await import("./one-item.ts")).getItem);
export const itemHistory = lazyUseCase(async () => (await import("./one-item.ts")).itemHistory);
export const readChanges = lazyStream(async () => (await import("./read-changes.ts")).readChanges);
export const readChangeRows = lazyStream(async () => (await import("./read-changes.ts")).readChangeRows);
export const exportItems = lazyStream(async () => (await import("./export-items.ts")).exportItems);
export const exportFile = lazyStream(async () => (await import("./export-file.ts")).exportFile);

export const listItems = lazyUseCase(async () => (await import("./paged/list-items.ts")).listItems);
export const findItem = lazyUseCase(async () => (await import("./paged/item-by-id.ts")).findItem);
export const getItemHtml = lazyUseCase(async () => (await import("./paged/item-by-id.ts")).getItemHtml);
export const listItemVersions = lazyUseCase(async () => (await import("./paged/item-by-id.ts")).listItemVersions);
export const searchItems = lazyUseCase(async () => (await import("./paged/search-items.ts")).searchItems);
export const listChanges = lazyUseCase(async () => (await import("./paged/list-changes.ts")).listChanges);
export const listHistory = lazyUseCase(async () => (await import("./paged/list-history.ts")).listHistory);

export const createFeed = lazyUseCase(async () => (await import("./feeds/manage-feeds.ts")).createFeed);
export const listFeeds = lazyUseCase(async () => (await import("./feeds/manage-feeds.ts")).listFeeds);
export const getFeed = lazyUseCase(async () => (await import("./feeds/manage-feeds.ts")).getFeed);
export const rotateFeedToken = lazyUseCase(async () => (await import("./feeds/manage-feeds.ts")).rotateFeedToken);
export const deleteFeed = lazyUseCase(async () => (await import("./feeds/manage-feeds.ts")).deleteFeed);
export const findFeed = lazyUseCase(async () => (await import("./feeds/read-feed.ts")).findFeed);
export const readFeed = lazyUseCase(async () => (await import("./feeds/read-feed.ts")).readFeed);

export const saveExport: typeof import("./save-export.ts").saveExport = async (...args) =>
  (await import("./save-export.ts")).saveExport(...args);
