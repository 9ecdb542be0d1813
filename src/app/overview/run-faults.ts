// What a spider's latest crawls say against it.
import { REASONS, type ReasonCode } from "../../core/outcomes.ts";
import { median } from "../../eval/statistics.ts";
import type { MissedPages } from "../../store/ledger.ts";
import type { RunSummary, RunYield, SpiderStanding } from "../../store/overview.ts";
import { PUT_OFF } from "../../store/run-progress.ts";
import { asSentence, counted, type Health } from "./verdict.ts";

/** The latest run, which may be under way, the one that is judged, and five to compare it with. */
export const RUNS_JUDGED = 7;

/** Nearly every large crawl loses the odd page. A smaller share is told, but raises no alarm. */
const WARNING_LOST_SHARE = 0.05;
const FAILING_LOST_SHARE = 0.5;
const MIN_LOST_TO_FAIL = 5;

const MIN_RUNS_TO_COMPARE = 3;
const MIN_USUAL_YIELD = 10;
const FALLEN_YIELD_SHARE = 1 / 3;

/** A crawl that skips pages for these reasons does not learn how many items they lead to. */
const SHORTCUTS = ["not_modified", "nothing_new"];

interface JudgedRun {
  run: RunSummary;
  own: RunYield;
  /** Newest first. */
  earlier: RunYield[];
}

const countsFor = ({ counts }: RunSummary, reasons: readonly (string | null)[]) =>
  counts.filter(({ outcome, detail, count }) => outcome !== "stored" && count > 0 && reasons.includes(detail));

const meaningOf = (reason: ReasonCode) => REASONS[reason].replaceAll("`", "");

/** How many pages were lost, and what happened to the first. */
function lossInWords({ count, message }: MissedPages): string {
  return asSentence(`lost ${counted(count, "page")}${count === 1 ? ":" : ". The first:"} ${message}`);
}

/** One of its lost pages, or else the commonest reason for which its URLs gave no item. */
function whyEmpty({ run, own }: JudgedRun): Pick<Health, "reason" | "url"> & { words: string } {
  if (own.lost) return { reason: own.lost.reason, url: own.lost.url, words: ` It ${lossInWords(own.lost)}` };
  const [commonest] = countsFor(run, Object.keys(REASONS)).sort((a, b) => b.count - a.count);
  if (!commonest) return { words: "" };
  const reason = commonest.detail as ReasonCode;
  return { reason, words: ` For ${counted(commonest.count, "URL")}: ${meaningOf(reason)}` };
}

function failure(judged: JudgedRun): Health | undefined {
  const { state, stopReason } = judged.run;
  if (stopReason === "error")
    return { state: "failing", cause: "crawl_unfinished", message: "The last crawl was ended by an error." };
  if (state !== "failed") return undefined;
  const { words, ...about } = whyEmpty(judged);
  return { state: "failing", cause: "crawl_failed", message: `The last crawl could fetch no page.${words}`, ...about };
}

function pagesPutOff({ run }: JudgedRun): Health | undefined {
  const [putOff] = countsFor(run, PUT_OFF);
  if (!putOff && run.stopReason !== "host_down") return undefined;
  const reason = (putOff?.detail ?? "host_down") as ReasonCode;
  const message = `The last crawl had to leave pages for the next. ${meaningOf(reason)}`;
  return { state: "warning", cause: "pages_put_off", message, reason };
}

function interruption({ run }: JudgedRun): Health | undefined {
  if (run.state !== "interrupted") return undefined;
  const endings: Record<string, string> = { killed: "was cut off", timeout: "ran out of time" };
  const message = `The last crawl ${endings[run.stopReason ?? ""] ?? "was stopped"} before its end. The next goes on from there.`;
  return { state: "warning", cause: "crawl_unfinished", message };
}

function nothingStored(judged: JudgedRun): Health | undefined {
  const { run, own } = judged;
  const hadNothingToDo = own.knownPages > 0 || countsFor(run, SHORTCUTS).length > 0;
  if (run.items > 0 || hadNothingToDo) return undefined;
  const { words, ...about } = whyEmpty(judged);
  return { state: "failing", cause: "nothing_stored", message: `The last crawl stored nothing.${words}`, ...about };
}

/** A crawl that only passed over the pages that an earlier one lost has not shown that the fault is gone. */
function pagesLost({ run, own, earlier }: JudgedRun): Health | undefined {
  const hasOnlyWaited = run.items === 0 && !own.lost && countsFor(run, ["retry_later"]).length > 0;
  const telling = hasOnlyWaited ? earlier.find(({ items, lost }) => items > 0 || lost) : own;
  if (!telling?.lost) return undefined;
  const { lost, items } = telling;
  // A listing's page gives many items, so the share is of pages where their number is at hand.
  const storedPages = run.counts.reduce((sum, { outcome, count }) => sum + (outcome === "stored" ? count : 0), 0);
  const share = lost.count / (lost.count + (telling === own ? storedPages : items));
  if (share < WARNING_LOST_SHARE) return undefined;
  const state = share >= FAILING_LOST_SHARE && lost.count >= MIN_LOST_TO_FAIL ? "failing" : "warning";
  const subject = telling === own ? "The last crawl" : "A recent crawl";
  const message = `${subject} ${lossInWords(lost)}`;
  return { state, cause: "pages_lost", message, reason: lost.reason, url: lost.url };
}

/** Known pages count too, so a crawl that finds nothing new has its usual yield. */
function fallenYield({ run, own, earlier }: JudgedRun): Health | undefined {
  const isComparable = ({ state, hasLatestStarts }: RunYield) => state === "finished" && hasLatestStarts;
  const yieldOf = ({ items, knownPages }: RunYield) => items + knownPages;
  const before = earlier.filter(isComparable).map(yieldOf);
  if (!isComparable(own) || before.length < MIN_RUNS_TO_COMPARE || countsFor(run, SHORTCUTS).length > 0)
    return undefined;
  const usual = Math.round(median(before) ?? 0);
  if (usual < MIN_USUAL_YIELD || yieldOf(own) >= usual * FALLEN_YIELD_SHARE) return undefined;
  const message = `The last crawl found ${counted(yieldOf(own), "item")}, where ${usual.toLocaleString("en-GB")} are usual.`;
  return { state: "warning", cause: "yield_fell", message };
}

/** The first of these that finds a fault explains those after it. */
const TESTS = [failure, pagesPutOff, interruption, nothingStored, pagesLost, fallenYield];

function judgedRunOf({ lastEndedRun: run, yields }: SpiderStanding): JudgedRun | undefined {
  const own = yields.find(({ id }) => id === run?.id);
  return run && own && { run, own, earlier: yields.filter(({ id }) => id < run.id) };
}

export function faultOfRuns(spider: SpiderStanding): Health | undefined {
  const judged = judgedRunOf(spider);
  const fault = judged && TESTS.map((test) => test(judged)).find((found) => found !== undefined);
  if (!fault || judged.run.version === spider.version) return fault;
  return { ...fault, state: "warning", message: `${fault.message} The spider has been changed since, so crawl again.` };
}

/** What the last crawl left undone, where that is too little to be a fault. */
export function noteOnRuns(spider: SpiderStanding): string {
  const judged = judgedRunOf(spider);
  if (judged?.own.lost) return ` The last crawl lost ${counted(judged.own.lost.count, "page")}.`;
  return judged?.run.state === "stopped" ? " The last crawl stopped at its limit." : "";
}
