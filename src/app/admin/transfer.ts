import { z } from "zod";
import { ConfigError, describeProblem } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { buildSpider } from "../../spider/spider.ts";
import { type ForeignDatabase, openForeignDatabase } from "../../store/foreign-database.ts";
import { type CopyCount, copyPythonDatabase, type TransferReport } from "../../store/python/copy.ts";
import type { DatabaseAddress, StoredSpider } from "../../store/store.ts";
import { parseDatabaseUrl } from "../runtime/database-address.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { useCase } from "../runtime/use-case.ts";
import { inOwnWorkspace } from "../runtime/workspace.ts";

const countSchema = z.object({
  copied: z.int(),
  present: z.int().describe("These were here already, and stay as they are."),
}) satisfies z.ZodType<CopyCount>;

function addressOf(url: string, runtime: Runtime): DatabaseAddress {
  if (url.includes("://")) return parseDatabaseUrl(url, runtime, runtime.optionName("url"));
  return { path: runtime.path(url) };
}

/** @throws ConfigError for any other program's database */
function writerOf({ tables, location }: ForeignDatabase): "python" | "scrapai" {
  if (tables.includes("spider_rules")) return "python";
  if (tables.includes("spider_versions")) return "scrapai";
  throw new ConfigError({
    file: location,
    problem: "neither scrapai nor Python ScrapAI wrote this database",
    fix: "Name the one that holds your spiders.",
  });
}

/** A spider that cannot run here is still copied, so that its items have a home and it can be corrected. */
function checkedIgnoredParameters({ definition, name }: StoredSpider, runtime: Runtime, log: Log): readonly string[] {
  try {
    const { plugins, root } = runtime;
    const { settings, warnings } = buildSpider(definition, { file: `spider "${name}"`, plugins, root });
    for (const warning of warnings) log("warning", describeProblem(warning));
    return settings.IGNORE_QUERY_PARAMS;
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    for (const problem of error.problems)
      log("warning", `${describeProblem(problem)} It was copied, but will not crawl until that is corrected.`);
    return [];
  }
}

async function copyOurDatabase(runtime: Runtime, address: DatabaseAddress, skipItems: boolean) {
  const rowsByTable = await inOwnWorkspace({ runtime }, ({ store }) => store.copyFrom(address, { skipItems }));
  const countOf = (table: string) => ({ copied: rowsByTable[table] ?? 0, present: 0 });
  return { spiders: countOf("spiders"), items: countOf("items"), queue: countOf("crawl_queue") };
}

/** Copies Python ScrapAI's database, or another of ours, into this one. */
export const transferDatabase = useCase(
  {
    input: z.object({
      url: z.string().describe("The database to copy: postgresql://…, sqlite:///PATH, or the file's path."),
      skipItems: z.boolean().default(false).describe("Copy only the spiders and the queue."),
    }),
    output: z.object({
      spiders: countSchema,
      items: countSchema,
      queue: countSchema,
    }) satisfies z.ZodType<TransferReport>,
  },
  async (runtime, { url, skipItems }, { signal, log }) => {
    const address = addressOf(url, runtime);
    const source = await openForeignDatabase(address);
    try {
      if (writerOf(source) === "python") {
        const ignoredParametersOf = (spider: StoredSpider) => checkedIgnoredParameters(spider, runtime, log);
        return await inOwnWorkspace({ runtime }, ({ store }) =>
          copyPythonDatabase({ source, store, skipItems, ignoredParametersOf, signal, log }),
        );
      }
    } finally {
      await source.close();
    }
    return copyOurDatabase(runtime, address, skipItems);
  },
);
