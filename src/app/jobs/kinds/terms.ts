// What several kinds of job share.
import { z } from "zod";
import { HOST_PACES } from "../../runtime/host-paces.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { JobAttempt } from "../queue/kind.ts";
import { pauseWait } from "../queue/waits.ts";

export const CRAWL_LANE = "crawl";
export const SHORT_LANE = "short";

export const spiderNameInput = z.string().describe("A stored spider's name.");

const LOOK_EVERY_MS = 1000;

export const countOf = (count: number, thing: string) => `${count} ${thing}${count === 1 ? "" : "s"}`;

/** For work that samples a site: shows it while one of these URLs' hosts has asked for a pause. */
export function showingPauses<T>(runtime: Runtime, urls: readonly string[], attempt: JobAttempt, work: Promise<T>) {
  const hosts = [...new Set(urls.map((url) => new URL(url).host))];
  const timer = setInterval(() => {
    const pauses = hosts.map((host) => ({ host, until: runtime.use(HOST_PACES).of(host).pausedUntil }));
    const pause = pauses.find(({ until }) => until > Date.now());
    attempt.setWait(pause ? pauseWait(pause) : null);
  }, LOOK_EVERY_MS);
  return work.finally(() => clearInterval(timer));
}
