// What a crawl of an archive has in the place of the network.
import { resolve } from "node:path";
import { z } from "zod";
import type { Damage } from "../../archive/damage.ts";
import { type InputFile, listInputs } from "../../archive/inputs.ts";
import { ConfigError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import type { Fetcher, Machine } from "../../crawl/visit/fetcher.ts";
import { pageKey } from "../../spider/identity.ts";
import type { Spider } from "../../spider/spider.ts";
import type { RunPlan } from "../../store/frontier.ts";
import type { Runtime } from "../runtime/runtime.ts";

const asList = (paths: string | readonly string[]) => (typeof paths === "string" ? [paths] : paths);

export const archivePathsInput = z.preprocess(asList, z.array(z.string().min(1)).min(1));

/** Only `crawlSpider` has these. No job, schedule or submission does, so no route can. */
export const archiveInputs = {
  archive: archivePathsInput
    .optional()
    .describe("WARC or WACZ files, or folders of them, to read instead of the site."),
  unlinked: z.boolean().default(false).describe("Also take the archive's pages that no link leads to."),
};

export type ArchiveOptions = Partial<z.output<z.ZodObject<typeof archiveInputs>>>;

/** A spider's own limits spare its site, and would only leave the threads idle. Settings that are given still win. */
export const ARCHIVE_SETTINGS = { CONCURRENT_REQUESTS: 32, CONCURRENT_REQUESTS_PER_DOMAIN: 32 };

/** @throws ConfigError */
export function refuseCaller({ caller, optionName }: Runtime, input: string): void {
  if (caller) throw new ConfigError({ key: optionName(input), problem: "only the operator may read files" });
}

export interface OpenArchive {
  machine: Machine;
  fetcher: Fetcher;
  damage: { count: number; first: Damage } | undefined;
  /** The plan of a live crawl, for this one. */
  adapt(plan: RunPlan): RunPlan;
  close(): Promise<void>;
}

async function archivesAt(paths: string[], runtime: Runtime, signal: AbortSignal): Promise<InputFile[]> {
  const { files } = await listInputs(
    paths.map((path) => runtime.path(path)),
    signal,
  );
  const archives = files.filter(({ kind }) => kind === "archive");
  if (archives.length > 0) return archives;
  const fix = 'HTML files have no URLs for a spider to go by; "scrapai extract-all" reads those.';
  throw new ConfigError({ file: paths.join(", "), problem: "there is no WARC or WACZ file", fix });
}

/** Reads the archives through. Nothing if the crawl has none. @throws ConfigError, or the signal's reason */
export async function openArchive(
  runtime: Runtime,
  spider: Spider,
  { archive: paths, unlinked = false }: ArchiveOptions,
  { signal, log }: { signal: AbortSignal; log: Log },
): Promise<OpenArchive | undefined> {
  const { optionName } = runtime;
  if (unlinked && !paths)
    throw new ConfigError({ key: optionName("unlinked"), problem: `it needs ${optionName("archive")}` });
  if (!paths) return undefined;
  const files = await archivesAt(paths, runtime, signal);
  const [{ Catalogue }, { ArchiveFetcher, offlineMachine }, { unlinkedPages }] = await Promise.all([
    import("../../archive/catalogue.ts"),
    import("../../crawl/archive/archive-fetcher.ts"),
    import("../../crawl/archive/unlinked.ts"),
  ]);
  let damage: OpenArchive["damage"];
  const catalogue = await Catalogue.of(files, {
    keyOf: (url) => pageKey(url, spider.settings),
    signal,
    onFile: ({ path }) => log("info", `Reading ${path}.`),
    onDamage(found) {
      log("warning", found.message);
      damage = { count: (damage?.count ?? 0) + 1, first: damage?.first ?? found };
    },
  });
  return {
    machine: offlineMachine(),
    fetcher: new ArchiveFetcher(spider, catalogue, log),
    damage,
    adapt: (plan) => ({
      ...plan,
      overrides: { ...plan.overrides, archive: paths.map((path) => resolve(runtime.root, path)), unlinked },
      // That the site failed or had not changed when it was last asked says nothing of the archive.
      trustsHistory: false,
      takesDue: plan.refresh,
      stopAfterKnownPages: 0,
      archive: { unlinked: () => unlinkedPages(catalogue, { ...spider, name: plan.spider.name }, unlinked) },
    }),
    close: () => catalogue.close(),
  };
}
