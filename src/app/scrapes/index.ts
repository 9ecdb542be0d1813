import { lazyUseCase } from "../runtime/lazy.ts";

export type { DocumentFormat, DocumentWarning } from "../../extract/document/document.ts";
export { SCRAPE_LIMITS } from "./limits.ts";
export type { ScrapedDocument, ScrapeOptionsInput } from "./schemas.ts";

export const scrapePage = lazyUseCase(async () => (await import("./scrape.ts")).scrapePage);
export const mapSite = lazyUseCase(async () => (await import("./map.ts")).mapSite);
