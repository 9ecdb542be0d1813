import { lazyStream, lazyUseCase } from "../runtime/lazy.ts";
import type { serveBackgroundBrowser as serve } from "./background-browser/server.ts";
import type { Extraction } from "./extract.ts";

export type { BrowserStatus } from "./background-browser/control.ts";
export type { ExtractorComparison } from "./compare-extractors.ts";
export { PAGE_DEFAULTS } from "./defaults.ts";
export type { SessionRow } from "./sessions.ts";
export type { Extraction };

const extraction = () => import("./extract.ts");
export const extractPage = lazyUseCase(async () => (await extraction()).extractPage);
export const extractUrl = lazyUseCase(async () => (await extraction()).extractUrl);
export const extractAnyPage = lazyUseCase(async () => (await import("./any-page.ts")).extractAnyPage);
export const checkExtractOptions = lazyUseCase(async () => (await extraction()).checkExtractOptions);

export const inspectPage = lazyUseCase(async () => (await import("./inspect.ts")).inspectPage);
export const analyzeSavedPage = lazyUseCase(async () => (await import("./analyze.ts")).analyzeSavedPage);
export const compareExtractors = lazyUseCase(async () => (await import("./compare-extractors.ts")).compareExtractors);
export const listLinks = lazyUseCase(async () => (await import("./list-links.ts")).listLinks);

const sessions = () => import("./sessions.ts");
export const logIn = lazyStream(async () => (await import("./log-in.ts")).logIn);
export const listSessions = lazyUseCase(async () => (await sessions()).listSessions);
export const checkSession = lazyUseCase(async () => (await sessions()).checkSession);
export const removeSession = lazyUseCase(async () => (await sessions()).removeSession);

const browser = () => import("./background-browser/control.ts");
export const startBrowser = lazyUseCase(async () => (await browser()).startBrowser);
export const stopBrowser = lazyUseCase(async () => (await browser()).stopBrowser);
export const browserStatus = lazyUseCase(async () => (await browser()).browserStatus);
export const takeShot = lazyUseCase(async () => (await browser()).takeShot);

/** What `extract --explain` writes, and why there is no article. Both need the extractors' code. */
export const explanationPage = async (source: string, extraction: Extraction) =>
  (await import("../../reports/explained-page.ts")).explanationPage(source, extraction);
export const whyNoArticle = async ({ attempts }: Extraction) =>
  (await import("../../extract/chain.ts")).whyNoArticle(attempts);

/** For the process that `startBrowser` starts. */
export const serveBackgroundBrowser: typeof serve = async (runtime, serving) =>
  (await import("./background-browser/server.ts")).serveBackgroundBrowser(runtime, serving);
