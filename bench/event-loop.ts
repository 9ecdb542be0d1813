// Whether the long use cases leave a server's event loop free, and how soon they return after an abort.
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { LoopFigures, LoopTrial } from "./event-loop-trial.ts";
import { benchSpider, beside, inEmptyFolder, runMeasured, type Verdict, withServer } from "./harness.ts";

/** Real pages of up to 700 kB, from Debian's python3.11-doc. */
const MANUAL = "/usr/share/doc/python3.11/html/library";
const LARGEST_PAGE = "stdtypes.html";
const CRAWLED_PAGES = 120;
const MAX_DELAY_MS = 100;
const MAX_ABORT_MS = 2000;

type Call = Pick<LoopTrial, "useCase" | "input">;

function spiderFor(url: string, selectors: Record<string, string>): string {
  return benchSpider({
    name: "manual",
    start_urls: [`${url}/index.html`],
    rules: [{ allow: ["/[\\w.]+\\.html$"], callback: "parse_article" }],
    settings: { EXTRACTOR_ORDER: ["custom", "learned"], CUSTOM_SELECTORS: selectors },
  });
}

/** Renames the element that holds each page's text. */
function redesign(site: string): void {
  for (const name of readdirSync(site).filter((file) => file.endsWith(".html"))) {
    const path = join(site, name);
    writeFileSync(path, readFileSync(path, "utf8").replace('class="body"', 'class="chapter"'));
  }
}

function inNewProcess(root: string, trial: LoopTrial): LoopFigures {
  return JSON.parse(runMeasured(trial.useCase, [beside("event-loop-trial.js"), JSON.stringify(trial)], root).printed);
}

/** Each trial starts from the same database. */
function onCopyOf(root: string, trial: LoopTrial): Promise<LoopFigures> {
  return inEmptyFolder((copy) => {
    cpSync(root, copy, { recursive: true });
    return inNewProcess(copy, trial);
  });
}

/** Runs the call to its end, and then again with an abort halfway. */
async function measureCall(name: string, root: string, call: Call, mayBlock: boolean) {
  const whole = await onCopyOf(root, { ...call, mayBlock });
  const { abortMs } = await onCopyOf(root, { ...call, mayBlock, abortAfterMs: whole.totalMs / 2 });
  if (abortMs === undefined) throw new Error(`${name} ended before it was aborted. Try again on a quiet machine.`);
  const ms = (value: number) => `${value.toFixed(0)} ms`;
  console.log(
    `${name}${mayBlock ? ", with mayBlock" : ""}: ${ms(whole.totalMs)} in all; the loop's delay was ${ms(whole.p99Ms)} at the 99th percentile and ${ms(whole.maxMs)} at most; an abort returned in ${ms(abortMs)}`,
  );
  return { ...whole, abortMs };
}

function under(name: string, ms: number, limitMs: number): Verdict {
  return { name: `${name}, against ${limitMs} ms`, ratio: ms / limitMs, target: "under 1", met: ms < limitMs };
}

async function judge(name: string, root: string, call: Call): Promise<Verdict[]> {
  const { p99Ms, abortMs } = await measureCall(name, root, call, false);
  await measureCall(name, root, call, true);
  return [
    under(`${name}: the event loop's delay at the 99th percentile`, p99Ms, MAX_DELAY_MS),
    under(`${name}: the time from an abort to its return`, abortMs, MAX_ABORT_MS),
  ];
}

async function judgeAll(url: string, site: string, root: string): Promise<Verdict[]> {
  const selectors = { title: "div.body h1", content: "div.body" };
  writeFileSync(join(root, "manual.json"), spiderFor(url, selectors));
  // With another field, `reextract` has to save every item again.
  writeFileSync(join(root, "edited.json"), spiderFor(url, { ...selectors, footer: "div.footer" }));
  inNewProcess(root, {
    useCase: "crawlSpider",
    input: { spider: "manual.json", limit: CRAWLED_PAGES },
    mayBlock: true,
  });

  const settings = { AUTOTHROTTLE_ENABLED: false };
  const verdicts = [
    ...(await judge("extract", root, { useCase: "extractUrl", input: { url: `${url}/${LARGEST_PAGE}` } })),
    ...(await judge("new", root, { useCase: "writeSpider", input: { url: `${url}/index.html`, settings } })),
    ...(await judge("reextract", root, { useCase: "reextractItems", input: { spider: "edited.json" } })),
    ...(await judge("boilerplate", root, { useCase: "findBoilerplate", input: { spider: "manual" } })),
  ];
  redesign(site);
  return [
    ...verdicts,
    ...(await judge("health", root, { useCase: "checkHealth", input: { spider: "manual" } })),
    ...(await judge("repair", root, { useCase: "repairSpider", input: { spider: "manual", apply: true } })),
  ];
}

export function eventLoop(): Promise<Verdict[]> {
  if (!existsSync(MANUAL)) throw new Error(`${MANUAL} is missing. Install python3.11-doc.`);
  return inEmptyFolder((site) => {
    cpSync(MANUAL, site, { recursive: true, dereference: true });
    return withServer(["folder", site], (url) => inEmptyFolder((root) => judgeAll(url, site, root)));
  });
}
