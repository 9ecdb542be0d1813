import { lazyStream, lazyUseCase } from "../../runtime/lazy.ts";

export { figure, tablesOf } from "../../../eval/tables.ts";
export { foldFile, foldFilesIn } from "../../../train/fold-files.ts";
export { LABEL_COUNT, TOKEN_KINDS } from "./defaults.ts";
export type { Evaluation } from "./eval-schemas.ts";

export const evaluate = lazyUseCase(async () => (await import("./eval.ts")).evaluate);
export const draftLabels = lazyStream(async () => (await import("./label.ts")).draftLabels);
export const trainModels = lazyStream(async () => (await import("./train.ts")).trainModels);
