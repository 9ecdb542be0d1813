import { lazyUseCase } from "../runtime/lazy.ts";

export type { ExtractAllProgress } from "./extract-all.ts";
export type { ExtractAllSummary } from "./summary.ts";

export const extractAll = lazyUseCase(async () => (await import("./extract-all.ts")).extractAll);
