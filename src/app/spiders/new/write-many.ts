// `new` for many sites: those of a list, and those that wait in the queue.
import { join } from "node:path";
import pLimit, { type LimitFunction } from "p-limit";
import { z } from "zod";
import type { WrittenSpider } from "../../../authoring/write-spider.ts";
import { describeProblem, messageOf } from "../../../core/errors.ts";
import { writeWholeFile } from "../../../export/write-file.ts";
import { fileInput, projectInput } from "../../runtime/inputs.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { type Context, stream } from "../../runtime/use-case.ts";
import { type InProject, projectPath, workspaceOf } from "../../runtime/workspace.ts";
import { readSpiderFile } from "../find-spider.ts";
import { importSpider } from "../import-spiders.ts";
import { claimSite, completeSite, failSite } from "../queue/change-entry.ts";
import { readSiteFile } from "../queue/site-file.ts";
import { destinationOf, existsAlready, nameAfterAddress } from "./destination.ts";
import { NEW_SPIDERS_FOLDER, type SampleProgress, SURE_ENOUGH } from "./terms.ts";
import { sampleInputs, writeSpider } from "./write-spider.ts";

const SITES_AT_ONCE = 4;

const manyInput = z.object({
  output: z.string().default(NEW_SPIDERS_FOLDER).describe("The folder for the spiders' files."),
  force: z.boolean().default(false).describe("Whether a file that is there may be replaced."),
  ...sampleInputs,
});

const siteResult = z.object({
  url: z.string(),
  name: z.string(),
  path: z.string().nullable().describe("The spider's file. Null if no spider could be written."),
  confidence: z.number().describe("That of the spider's least sure choice, or 0 without a spider."),
  doubt: z.string().nullable().describe("Why the site needs a look, if it does."),
});

const siteWithText = siteResult.extend({ text: z.string().nullable().describe("What that file is to hold.") });

export type SiteResult = z.output<typeof siteResult>;
type SiteWithText = z.output<typeof siteWithText>;

function doubtOf({ choices, preview, warnings }: WrittenSpider): Pick<SiteResult, "confidence" | "doubt"> {
  const [weakest] = choices.toSorted((a, b) => a.confidence - b.confidence);
  if (preview.length === 0 || !weakest) return { confidence: 0, doubt: "none of the sampled pages gave an item" };
  const { choice, confidence, basis } = weakest;
  return { confidence, doubt: confidence < SURE_ENOUGH ? `${choice}: ${basis}` : (warnings[0] ?? null) };
}

/** Gives a function that tries one site. Whatever goes wrong there is that site's result, and costs no other site. */
function siteWriter(runtime: Runtime, input: z.output<typeof manyInput>, context: Context<SampleProgress>) {
  const { force, requests, settings } = input;
  // Two URLs can give one name, and the caller may not have written the first one's file yet.
  const takenPaths = new Set<string>();
  return async (url: string): Promise<SiteWithText> => {
    const name = nameAfterAddress(url);
    try {
      const { path } = destinationOf(runtime, { url, name, output: join(input.output, `${name}.yaml`), force });
      if (takenPaths.has(path) && !force) throw existsAlready(runtime, path);
      const written = await writeSpider(runtime, { url, name, requests, settings }, context);
      takenPaths.add(path);
      return { url, name, path, ...doubtOf(written), text: written.text };
    } catch (error) {
      if (context.signal.aborted) throw error;
      return { url, name, path: null, confidence: 0, doubt: messageOf(error), text: null };
    }
  };
}

/** Starts a few sites at a time. Two parts of one host are sampled one after the other. */
function startInTurns<Result>(urls: string[], work: (url: string) => Promise<Result>): Promise<Result>[] {
  const slots = pLimit(SITES_AT_ONCE);
  const turnsByHost = new Map<string, LimitFunction>();
  return urls.map((url) => {
    const { host } = new URL(url);
    const turns = turnsByHost.get(host) ?? pLimit(1);
    turnsByHost.set(host, turns);
    return turns(() => slots(() => work(url)));
  });
}

/** Gives each site's spider, in the list's order, with the path that the caller is to write it to. */
export const writeSpidersForList = stream(
  {
    input: manyInput.extend({ from: fileInput.describe("A .txt, .csv or .json file that lists the sites.") }),
    output: siteWithText,
  },
  async function* (runtime, input, context: Context<SampleProgress>) {
    const { sites, skipped } = readSiteFile(runtime, input.from);
    for (const problem of skipped) context.log("warning", describeProblem(problem));
    const distinctUrls = [...new Map(sites.map(({ url }) => [new URL(url).href, url])).values()];
    const readerHasLeft = new AbortController();
    const signal = AbortSignal.any([context.signal, readerHasLeft.signal]);
    const results = startInTurns(distinctUrls, siteWriter(runtime, input, { ...context, signal }));
    const allEnded = Promise.allSettled(results);
    try {
      for (const result of results) yield await result;
    } finally {
      readerHasLeft.abort();
      await allEnded;
    }
  },
);

/** Imports the file, and leaves the copy that `queue complete` asks for. */
async function importForQueue(name: string, path: string, where: InProject): Promise<void> {
  await importSpider(where.runtime, { spider: path, project: where.project });
  const { definition } = readSpiderFile(where.runtime, path);
  const copy = projectPath(where, name, "analysis", "final_spider.json");
  await writeWholeFile(copy, [JSON.stringify(definition, null, 2)]);
}

/** Completes the entry, or fails it with the reason, which is then the result's doubt. */
async function settleEntry(id: number, site: SiteResult, where: InProject): Promise<SiteResult> {
  let doubt = site.doubt ?? "";
  try {
    if (site.path !== null) {
      await importForQueue(site.name, site.path, where);
      await completeSite(where.runtime, { id, spider: site.name });
      return site;
    }
  } catch (error) {
    doubt = messageOf(error);
  }
  await failSite(where.runtime, { id, message: doubt });
  return { ...site, doubt };
}

/** An abort or a full disk is not the site's fault, so its entry waits for the next run. */
async function putBack(id: number, where: InProject): Promise<void> {
  const { store } = await workspaceOf(where);
  await store.queue.update(id, () => ({ status: "pending", processing_by: null, locked_at: null }));
}

/**
 * Takes the pending entries one by one. Each spider is imported, so its file is the stored spider's own and is written
 * here.
 */
export const writeSpidersForQueue = stream(
  { input: manyInput.extend({ project: projectInput }), output: siteResult },
  async function* (runtime, input, context: Context<SampleProgress>) {
    const where = { runtime, project: input.project };
    const writeSite = siteWriter(runtime, input, context);
    async function writeFileFor(url: string): Promise<SiteResult> {
      const { text, ...site } = await writeSite(url);
      if (site.path !== null && text !== null) await writeWholeFile(site.path, [text]);
      return site;
    }
    for (;;) {
      context.signal.throwIfAborted();
      const entry = await claimSite(runtime, { project: input.project });
      if (!entry) return;
      const site = await writeFileFor(entry.website_url).catch(async (error) => {
        await putBack(entry.id, where);
        throw error;
      });
      yield await settleEntry(entry.id, site, where);
    }
  },
);
