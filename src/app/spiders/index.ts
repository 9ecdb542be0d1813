import { lazyUseCase } from "../runtime/lazy.ts";

export { MAX_LIST_FILE_BYTES } from "../../core/limits.ts";
export { QUEUE_STATUSES, type QueueEntry, type QueueStatus } from "../../store/site-queue.ts";
export type { SpiderCheck } from "./check-spiders.ts";
export type { SpiderVersion } from "./history.ts";
export type { ImportReport } from "./import-spiders.ts";
export * from "./queue/defaults.ts";
export type { SpiderRow } from "./stored-spiders.ts";
export type { DefinitionChange, SavedVersion } from "./versions.ts";

export const importSpider = lazyUseCase(async () => (await import("./import-spiders.ts")).importSpider);
export const importSpiders = lazyUseCase(async () => (await import("./import-spiders.ts")).importSpiders);
export const checkSpiders = lazyUseCase(async () => (await import("./check-spiders.ts")).checkSpiders);
export const listSpiders = lazyUseCase(async () => (await import("./stored-spiders.ts")).listSpiders);
export const getSpider = lazyUseCase(async () => (await import("./stored-spiders.ts")).getSpider);
export const setSpiderActive = lazyUseCase(async () => (await import("./stored-spiders.ts")).setSpiderActive);
export const deleteSpider = lazyUseCase(async () => (await import("./stored-spiders.ts")).deleteSpider);
export const spiderVersions = lazyUseCase(async () => (await import("./history.ts")).spiderVersions);
export const rollBackSpider = lazyUseCase(async () => (await import("./history.ts")).rollBackSpider);

export const pageOfProjects = lazyUseCase(async () => (await import("./browse/spiders.ts")).pageOfProjects);
export const pageOfSpiders = lazyUseCase(async () => (await import("./browse/spiders.ts")).pageOfSpiders);
export const readSpider = lazyUseCase(async () => (await import("./browse/spiders.ts")).readSpider);
export const pageOfVersions = lazyUseCase(async () => (await import("./browse/versions.ts")).pageOfVersions);
export const readVersion = lazyUseCase(async () => (await import("./browse/versions.ts")).readVersion);
export const pageOfRuns = lazyUseCase(async () => (await import("./browse/runs.ts")).pageOfRuns);
export const pageOfUrls = lazyUseCase(async () => (await import("./browse/urls.ts")).pageOfUrls);
export const countUrls = lazyUseCase(async () => (await import("./browse/urls.ts")).countUrls);
export const checkDraft = lazyUseCase(async () => (await import("./drafts/edit.ts")).checkDraft);
export const saveDraft = lazyUseCase(async () => (await import("./drafts/edit.ts")).saveDraft);
export const spiderFileSchema = lazyUseCase(async () => (await import("./drafts/edit.ts")).spiderFileSchema);
/** For the description of errors. */
export const loadProblemSchema = async () => (await import("./schemas.ts")).placedProblemSchema;

export const addSite = lazyUseCase(async () => (await import("./queue/add-sites.ts")).addSite);
export const addSites = lazyUseCase(async () => (await import("./queue/add-sites.ts")).addSites);
export const listSites = lazyUseCase(async () => (await import("./queue/by-status.ts")).listSites);
export const cleanUpSites = lazyUseCase(async () => (await import("./queue/by-status.ts")).cleanUpSites);
export const claimSite = lazyUseCase(async () => (await import("./queue/change-entry.ts")).claimSite);
export const completeSite = lazyUseCase(async () => (await import("./queue/change-entry.ts")).completeSite);
export const failSite = lazyUseCase(async () => (await import("./queue/change-entry.ts")).failSite);
export const retrySite = lazyUseCase(async () => (await import("./queue/change-entry.ts")).retrySite);
export const removeSite = lazyUseCase(async () => (await import("./queue/change-entry.ts")).removeSite);
