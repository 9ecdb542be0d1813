import { lazyUseCase } from "../../runtime/lazy.ts";

export type { Explanation } from "../../../reports/why/explanation.ts";

export const explainUrl = lazyUseCase(async () => (await import("./why.ts")).explainUrl);
