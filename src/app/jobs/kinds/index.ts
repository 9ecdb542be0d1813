// Every kind of job, under the name that its jobs are stored with. Each is loaded when its first job is met.
import type { JobKind, KindOf } from "../queue/kind.ts";

const KINDS = new Map<string, () => Promise<JobKind>>([
  ["crawl", async () => (await import("./crawl.ts")).crawlKind],
  ["new", async () => (await import("./new.ts")).newKind],
  ["health", async () => (await import("./upkeep.ts")).healthKind],
  ["repair", async () => (await import("./upkeep.ts")).repairKind],
  ["reextract", async () => (await import("./upkeep.ts")).reextractKind],
  ["export", async () => (await import("./export.ts")).exportKind],
  ["firecrawl_crawl", async () => (await import("../scrapes/kinds.ts")).SCRAPE_KINDS.crawl],
  ["firecrawl_batch", async () => (await import("../scrapes/kinds.ts")).SCRAPE_KINDS.batch],
]);

export const KIND_NAMES = [...KINDS.keys()];

const loaded = new Map<string, Promise<JobKind> | undefined>();

export const kindOf: KindOf = async (name) => {
  if (!loaded.has(name)) loaded.set(name, KINDS.get(name)?.());
  return loaded.get(name);
};

export async function resultSchemas(): Promise<Record<string, JobKind["result"]>> {
  const kinds = (await Promise.all(KIND_NAMES.map(kindOf))) as JobKind[];
  return Object.fromEntries(kinds.map(({ name, result }) => [name, result]));
}
