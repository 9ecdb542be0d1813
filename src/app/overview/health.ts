// Judges a spider's health from what is stored: its checks, its crawls, its schedules and its hosts' pauses.
import { DAY_MS, now } from "../../core/clock.ts";
import type { Diagnosis } from "../../drift/health/checkup.ts";
import type { CheckVerdict, SpiderStanding } from "../../store/overview.ts";
import type { ScheduleKind } from "../../store/schedules.ts";
import { faultOfRuns, noteOnRuns } from "./run-faults.ts";
import { asSentence, counted, HEALTH_STATES, type Health } from "./verdict.ts";

/** A check that passed vouches for a spider for this long. A fault that it found does not go by itself. */
const PASS_LASTS_DAYS = 30;
const MINUTE_MS = 60_000;

const FAULTS: Record<Exclude<Diagnosis, "healthy">, { state: Health["state"]; words: string }> = {
  redesign: { state: "failing", words: "The site has changed" },
  broken: { state: "failing", words: "The spider does not work" },
  block: { state: "failing", words: "The site keeps the crawler out" },
  outage: { state: "warning", words: "The site was down at the last check" },
  incomplete: { state: "warning", words: "The spider misses some of the site" },
  quiet: { state: "warning", words: "The spider has gone quiet" },
};

export interface Circumstances {
  /** The kinds of schedule that the spider has. */
  scheduled: ScheduleKind[];
  /** When each paused host's pause ends. */
  pauses: Map<string, number>;
}

const hasPassed = ({ diagnosis }: CheckVerdict) => diagnosis === "healthy";
const daysSince = ({ checkedAt }: CheckVerdict) => Math.floor((now() - Date.parse(checkedAt)) / DAY_MS);

/** A crawl can disprove that the site is down or closed, but not that its pages have changed. */
function isDisproved(check: CheckVerdict, spider: SpiderStanding): boolean {
  const run = spider.lastEndedRun;
  if (!run || run.startedAt <= check.checkedAt || faultOfRuns(spider)) return false;
  if (check.diagnosis === "outage") return true;
  return ["block", "quiet"].includes(check.diagnosis) && run.items > 0;
}

/** Why a check no longer says how the spider is, in words. Undefined if it does. */
export function whyOutdated(check: CheckVerdict, spider: SpiderStanding): string | undefined {
  if (check.version !== spider.version) return "The spider has been changed since its last check.";
  if (isDisproved(check, spider)) return "Its last check failed, but a crawl has gone well since.";
  const isOld = hasPassed(check) && daysSince(check) > PASS_LASTS_DAYS;
  return isOld ? `Its last check was ${counted(daysSince(check), "day")} ago.` : undefined;
}

/** A check of the records has not seen the site, so it can add a fault, but never clear one. */
export function tellingCheck(spider: SpiderStanding): CheckVerdict | undefined {
  const ofSite = spider.checks.find(({ kind }) => kind === "site");
  const ofRecords = spider.checks.find(({ kind }) => kind === "records");
  if (!ofSite || !ofRecords) return ofSite ?? ofRecords;
  const isStandingFault = (check: CheckVerdict) => !hasPassed(check) && !whyOutdated(check, spider);
  const addsFault = isStandingFault(ofRecords) && !isStandingFault(ofSite) && ofRecords.checkedAt > ofSite.checkedAt;
  return addsFault ? ofRecords : ofSite;
}

function verdictOfChecks(spider: SpiderStanding): Health {
  const check = tellingCheck(spider);
  const outdated = check && whyOutdated(check, spider);
  if (check && !outdated && !hasPassed(check)) {
    const { state, words } = FAULTS[check.diagnosis as keyof typeof FAULTS] ?? FAULTS.broken;
    return { state, cause: "check_failed", message: asSentence(check.finding ? `${words}: ${check.finding}` : words) };
  }
  const note = noteOnRuns(spider);
  if (!spider.lastRun) return { state: "unchecked", cause: "never_crawled", message: "It has not been crawled yet." };
  if (outdated) return { state: "unchecked", cause: "check_outdated", message: outdated + note };
  if (check?.kind === "site")
    return { state: "healthy", cause: "check_passed", message: `Its last check passed.${note}` };
  return { state: "unchecked", cause: "never_checked", message: `It has not been checked against its site.${note}` };
}

/** A job that failed before it could crawl, or after, has left no trace in the runs. */
function faultOfJob({ failedJob, lastRun, updatedAt }: SpiderStanding): Health | undefined {
  const endedAt = failedJob?.endedAt ?? "";
  const isToldByRun = lastRun?.state === "failed" && failedJob?.error?.code === "nothing_fetched";
  const isLatestWord = endedAt > updatedAt && endedAt >= (lastRun?.finishedAt ?? lastRun?.startedAt ?? "");
  if (!failedJob || isToldByRun || !isLatestWord || lastRun?.state === "running") return undefined;
  const message = `The last crawl failed. ${asSentence(failedJob.error?.message ?? "Its log has the cause")}`;
  return { state: "failing", cause: "job_failed", message, job: failedJob.id };
}

function faultOfSchedules({ failedFirings, updatedAt }: SpiderStanding, scheduled: ScheduleKind[]): Health | undefined {
  const firing = failedFirings.find(({ kind, dueAt }) => scheduled.includes(kind) && dueAt > Date.parse(updatedAt));
  if (!firing) return undefined;
  const message = `Its scheduled ${firing.kind === "health" ? "check" : "crawl"} did not run. ${firing.message}`;
  return { state: "failing", cause: "schedule_failed", message };
}

function pauseOfHost({ lastRun }: SpiderStanding, pauses: Map<string, number>): Health | undefined {
  if (pauses.size === 0) return undefined;
  const host = lastRun?.startUrls.map((url) => URL.parse(url)?.host ?? "").find((one) => pauses.has(one));
  if (!host) return undefined;
  const minutes = Math.ceil(((pauses.get(host) ?? 0) - Date.now()) / MINUTE_MS);
  const left = minutes > 90 ? counted(Math.round(minutes / 60), "hour") : counted(Math.max(minutes, 1), "minute");
  return { state: "warning", cause: "host_paused", message: `${host} has asked for a pause, which ends in ${left}.` };
}

export const rankOf = ({ state }: Health) => HEALTH_STATES.indexOf(state);

/** The worst verdict wins. Of equally bad ones it is the first here, which is the nearest to the root of the trouble. */
export function healthOf(spider: SpiderStanding, { scheduled, pauses }: Circumstances): Health {
  const verdicts = [
    faultOfSchedules(spider, scheduled),
    faultOfJob(spider),
    pauseOfHost(spider, pauses),
    verdictOfChecks(spider),
    faultOfRuns(spider),
  ].filter((verdict) => verdict !== undefined);
  return verdicts.reduce((worst, verdict) => (rankOf(verdict) < rankOf(worst) ? verdict : worst));
}
