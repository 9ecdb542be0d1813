import { lazyUseCase } from "../runtime/lazy.ts";

export const pageOfOverviews = lazyUseCase(async () => (await import("./overview.ts")).pageOfOverviews);
export const readOverview = lazyUseCase(async () => (await import("./overview.ts")).readOverview);
