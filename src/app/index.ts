// All that a front end may import: the runtime, the use cases, and the terms in which their results are told.
// Nothing here may load a heavy package, since every command pays for it. Use cases load on their first call.
export * from "./admin/index.ts";
export * from "./archives/index.ts";
export * from "./crawls/index.ts";
export * from "./items/index.ts";
export * from "./jobs/index.ts";
export * from "./jobs/scrapes/index.ts";
export * from "./overview/index.ts";
export * from "./pages/index.ts";
export * from "./runtime/index.ts";
export * from "./runtime/terms.ts";
export * from "./schedules/index.ts";
export * from "./scrapes/crawls/index.ts";
export * from "./scrapes/index.ts";
export * from "./spiders/index.ts";
export * from "./spiders/new/index.ts";
export * from "./upkeep/index.ts";
export * from "./upkeep/measuring/index.ts";
export * from "./upkeep/why/index.ts";
export * from "./webhooks/index.ts";
