// `new` for a list of sites.
import { join } from "node:path";
import pLimit, { type LimitFunction } from "p-limit";
import { describeProblem, messageOf, ScrapaiError } from "../../../core/errors.ts";
import type { Log } from "../../../core/log.ts";
import { writeWholeFile } from "../../../export/write-file.ts";
import { projectPath } from "../../runtime/workspace.ts";
import { readSpiderFile } from "../find-spider.ts";
import { claimSite, completeSite, failSite } from "../queue.ts";
import { readSiteList } from "../queue-file.ts";
import { importSpider } from "../spiders.ts";
import { type NewOptions, type NewSpider, nameAfter, writeSpider } from "./new.ts";

export interface SiteResult {
  url: string;
  name: string;
  path: string | null;
  /** Of its least sure choice; 0 if no spider could be written. */
  confidence: number;
  /** Why it needs a look, if it does. */
  doubt: string | null;
}

const SITES_AT_ONCE = 4;
const SURE_ENOUGH = 0.8;

function doubtOf({ choices, preview, warnings }: NewSpider): Pick<SiteResult, "confidence" | "doubt"> {
  const [weakest] = [...choices].sort((a, b) => a.confidence - b.confidence);
  if (preview.length === 0 || !weakest) return { confidence: 0, doubt: "none of the sampled pages gave an item" };
  return {
    confidence: weakest.confidence,
    doubt: weakest.confidence < SURE_ENOUGH ? `${weakest.choice}: ${weakest.basis}` : (warnings[0] ?? null),
  };
}

/** `output` names a folder here. */
async function writeOne(url: string, options: NewOptions, log: Log): Promise<SiteResult> {
  const name = nameAfter(url, true);
  try {
    const written = await writeSpider(
      url,
      { ...options, name, output: join(options.output ?? "spiders", `${name}.yaml`) },
      log,
    );
    return { url, name, path: written.path, ...doubtOf(written) };
  } catch (error) {
    // One odd site must not cost the rest of the list, whatever it does.
    if (error instanceof ScrapaiError && error.code === "write_failed") throw error;
    return { url, name, path: null, confidence: 0, doubt: messageOf(error) };
  }
}

const ranked = (results: SiteResult[]) =>
  results.sort(
    (a, b) =>
      Number(a.doubt === null) - Number(b.doubt === null) ||
      Number(a.path !== null) - Number(b.path !== null) ||
      a.confidence - b.confidence,
  );

/** Those that need a look come first. */
export async function writeForList(file: string, options: NewOptions, log: Log): Promise<SiteResult[]> {
  const { sites, skipped } = readSiteList(file);
  for (const problem of skipped) log("warning", describeProblem(problem));
  const slots = pLimit(SITES_AT_ONCE);
  const turns = new Map<string, LimitFunction>();
  const urls = [...new Map(sites.map(({ url }) => [new URL(url).href, url])).values()];
  const results = urls.map((url) => {
    // Two parts of one site are sampled one after the other.
    const turn = turns.get(new URL(url).host) ?? pLimit(1);
    turns.set(new URL(url).host, turn);
    return turn(() => slots(() => writeOne(url, options, log)));
  });
  return ranked(await Promise.all(results));
}

/** Takes the queue's pending entries one by one. Each spider is imported, and its entry completed or failed. */
export async function writeForQueue(options: NewOptions, log: Log): Promise<SiteResult[]> {
  const results: SiteResult[] = [];
  for (let entry = await claimSite(options); entry; entry = await claimSite(options)) {
    const result = await writeOne(entry.website_url, options, log);
    results.push(result);
    try {
      if (result.path === null) throw new ScrapaiError("not_written", result.doubt ?? "");
      await importSpider(result.path, options);
      const { definition } = readSpiderFile(options.runtime, result.path);
      await writeWholeFile(projectPath(options, result.name, "analysis", "final_spider.json"), [
        JSON.stringify(definition, null, 2),
      ]);
      await completeSite(entry.id, { ...options, spider: result.name });
    } catch (error) {
      result.doubt = messageOf(error);
      await failSite(entry.id, { ...options, message: result.doubt });
    }
  }
  return ranked(results);
}
