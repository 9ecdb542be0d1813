// Tells a host's outage from the faults of single URLs, and waits for the host to come back.
import type { Log } from "../../core/log.ts";
import type { Reason } from "../../core/outcomes.ts";
import { isSuccess, type Reply } from "../../net/reply.ts";
import type { Throttle } from "../../net/throttle.ts";
import type { QueuedRequest, Step } from "../../store/frontier.ts";
import { complete } from "../visit/steps.ts";
import type { VisitEnd } from "../visit/turn.ts";
import type { Witness } from "./witness.ts";

/** So many URLs failing in a row have the host checked. Each false alarm doubles it, until a URL is answered. */
const SUSPECT_RUN = 5;
/** After so many, a witness that still answers may come from a cache in front of a dead server. */
const LONG_RUN = 40;
/** After so many, the host counts as down whatever its witness does. */
const HOPELESS_RUN = 200;
/** A check that found the host up stands for this long. */
const CHECK_STANDS_MS = 5000;
/** A check waits for a pause this short. A longer one is the host's own word that it is down. */
const SHORT_PAUSE_MS = 5000;

/** The gap between probes is this share of the outage so far, within the bounds. */
const PROBE_GAP_SHARE = 0.5;
const MIN_PROBE_GAP_MS = 500;
const MAX_PROBE_GAP_MS = 15_000;
/** A long crawl looks this often whether a host that it gave up is back. */
const GIVEN_UP_MS = 10 * 60_000;
/** Otherwise a URL that crashes its server would be tried for ever. */
const MAX_EXCUSES = 3;

/** What a front server answers for the one behind it. 520 to 530 are Cloudflare's. */
const isGatewayStatus = (status: number) => (status >= 502 && status <= 504) || (status >= 520 && status <= 530);
const isServing = (status: number | undefined) => status !== undefined && status < 500;
/** A front server that has yet to find its site again answers 404 to everything. */
const isBack = (status: number | undefined) => isServing(status) && status !== 404 && status !== 410;

/** A failed visit that an outage could explain. */
interface Fault {
  reason: Reason;
  /** A status like 500 is the application's own, and most often one URL's. */
  kind: "unreachable" | "application" | "robots";
}

function faultOf({ step, contact: { reply, wasSent } }: VisitEnd): Fault | undefined {
  if (step.next === "redirect") return undefined;
  const reason = step.next === "retry" ? step.reason : step.result.reason;
  if (!reason) return undefined;
  if (reason.code === "robots_unavailable") return { reason, kind: "robots" };
  if (reason.code === "network" || reason.code === "timeout")
    return { reason, kind: wasSent ? "unreachable" : "robots" };
  if (!reply || reply.status < 500) return undefined;
  return { reason, kind: isGatewayStatus(reply.status) ? "unreachable" : "application" };
}

interface Outage {
  since: number;
  cause: Reason;
  /** What the probes ask for: the witness, or in a doubtful outage a URL that failed. */
  probed: Witness;
  /** The witness still answers. */
  isDoubtful: boolean;
  nextProbeAt: number;
  isGivenUp: boolean;
}

export interface WatchOptions {
  throttle: Throttle;
  /** `HOST_DOWN_WAIT`. */
  waitMs: number;
  log: Log;
  /** Gives the status, or nothing if the host could not be reached. */
  ask(witness: Witness): Promise<number | undefined>;
  /** A page that another process got from the host. */
  borrowWitness(): Promise<string | undefined>;
  /** So that a failure to read robots.txt does not outlast the outage that caused it. */
  forgetRobotsFailure(url: string): void;
}

/**
 * One host in one crawl. When requests keep failing, it asks again for a page that the host has served: the witness. If that
 * fails too, the host is down, and is probed until it is back or `HOST_DOWN_WAIT` is over.
 * A host that has served no page has no outage: its requests fail as any others do.
 */
export class HostWatch {
  readonly #options: WatchOptions;
  /** The requests that have failed since the host last answered one. */
  readonly #failing = new Map<number, Fault["kind"]>();
  /** How often an outage has spared each request a try. */
  readonly #excuses = new Map<number, number>();
  #witness: Witness | undefined;
  #suspectRun = SUSPECT_RUN;
  #checkedAt = Number.NEGATIVE_INFINITY;
  #hasDoubtedWitness = false;
  #outage: Outage | undefined;
  #asking: Promise<void> | undefined;

  constructor(options: WatchOptions) {
    this.#options = options;
  }

  /** Nothing else is sent while the host is being checked or probed. */
  get isAsking(): boolean {
    return this.#asking !== undefined;
  }

  /** Its next turn begins with a probe. */
  get isDown(): boolean {
    return this.#outage !== undefined && !this.isGivenUp;
  }

  /** Its requests are taken only to be left for the next crawl. */
  get isGivenUp(): boolean {
    return this.#outage?.isGivenUp === true && Date.now() < this.#outage.nextProbeAt;
  }

  /** Call before a visit. If the host is down, it gives the step to record instead of making one. */
  async stepIfDown(request: QueuedRequest): Promise<Step | undefined> {
    const outage = this.#outage;
    if (!outage || this.#options.throttle.isPausedTooLong) return undefined;
    if (Date.now() >= outage.nextProbeAt) await this.#once(() => this.#probe(outage));
    return this.#outage && this.#putOff(request, this.#outage);
  }

  /** Call after a visit. It gives the visit's own step, unless that failed in an outage: then the request keeps its tries. */
  async review(request: QueuedRequest, end: VisitEnd): Promise<Step> {
    const { step, contact } = end;
    const fault = faultOf(end);
    if (!fault) {
      if (contact.reply) this.#noteAnswer(request, contact.reply);
      return step;
    }
    this.#failing.set(request.id, fault.kind);
    const isLastChance = step.next === "complete" && fault.kind !== "application";
    if (this.#asking || this.#isSuspect(isLastChance)) await this.#once(() => this.#check(request, fault));
    const excuses = this.#excuses.get(request.id) ?? 0;
    if (!this.#outage || excuses >= MAX_EXCUSES) return step;
    this.#excuses.set(request.id, excuses + 1);
    return this.#putOff(request, this.#outage);
  }

  /** A page that the host has served becomes the witness. */
  #noteAnswer({ extra }: QueuedRequest, { url, status, latencyMs }: Reply): void {
    this.#endRunOfFailures();
    // A sitemap is often a file that the front server has itself, so a page is the better witness.
    const mayWitness = extra?.form === undefined && (extra?.kind !== "sitemap" || !this.#witness);
    if (mayWitness && (isSuccess(status) || status === 304)) this.#witness = { url, latencyMs };
  }

  #endRunOfFailures(): void {
    this.#failing.clear();
    this.#suspectRun = SUSPECT_RUN;
  }

  /** `isLastChance` if a request is about to fail for good, which an outage must not cause. */
  #isSuspect(isLastChance: boolean): boolean {
    if (this.#outage || this.#options.throttle.isPausedTooLong) return false;
    return this.#failing.size >= this.#suspectRun || (isLastChance && Date.now() - this.#checkedAt > CHECK_STANDS_MS);
  }

  /** Requests that fail together share one question. */
  #once(ask: () => Promise<void>): Promise<void> {
    this.#asking ??= ask().finally(() => {
      this.#asking = undefined;
    });
    return this.#asking;
  }

  /** Asks the witness, and begins an outage if the failures are the host's. */
  async #check(request: QueuedRequest, { reason, kind }: Fault): Promise<void> {
    const { throttle, ask, borrowWitness, forgetRobotsFailure } = this.#options;
    const borrowed = this.#witness ? undefined : await borrowWitness();
    if (borrowed !== undefined) this.#witness = { url: borrowed, latencyMs: 0 };
    const witness = this.#witness;
    if (witness) {
      const saysItIsDown = throttle.pausedUntil - Date.now() > SHORT_PAUSE_MS;
      if (saysItIsDown || !isServing(await ask(witness))) return this.#begin(reason, witness);
      forgetRobotsFailure(request.url);
      const unreachable = [...this.#failing.values()].filter((other) => other === "unreachable").length;
      const mayRepeat = kind === "unreachable" && request.extra?.form === undefined;
      if (mayRepeat && unreachable >= (this.#hasDoubtedWitness ? HOPELESS_RUN : LONG_RUN))
        return this.#begin(reason, { ...witness, url: request.url }, { isDoubtful: true });
    }
    this.#checkedAt = Date.now();
    while (this.#suspectRun <= this.#failing.size) this.#suspectRun *= 2;
  }

  #begin(cause: Reason, probed: Witness, { isDoubtful = false } = {}): void {
    const {
      throttle: { host },
      waitMs,
      log,
    } = this.#options;
    log("warning", `${host} is down: ${cause.message}. Waiting up to ${waitMs / 1000} s for it (HOST_DOWN_WAIT).`);
    this.#outage = { since: Date.now(), cause, probed, isDoubtful, nextProbeAt: 0, isGivenUp: false };
    this.#waitOn(this.#outage);
  }

  async #probe(outage: Outage): Promise<void> {
    const {
      throttle: { host },
      ask,
      log,
    } = this.#options;
    const status = await ask(outage.probed);
    if (!(outage.isDoubtful ? isServing(status) : isBack(status))) return this.#waitOn(outage);
    log("info", `${host} is back after ${Math.round((Date.now() - outage.since) / 1000)} s.`);
    this.#outage = undefined;
    this.#endRunOfFailures();
  }

  /** Sets the next probe, or ends the waiting if its time is up. */
  #waitOn(outage: Outage): void {
    const { throttle, waitMs, log } = this.#options;
    const { host } = throttle;
    const now = Date.now();
    const deadline = outage.since + waitMs;
    if (now < deadline) {
      const gapMs = Math.min(Math.max((now - outage.since) * PROBE_GAP_SHARE, MIN_PROBE_GAP_MS), MAX_PROBE_GAP_MS);
      outage.nextProbeAt = Math.min(Math.ceil(now + gapMs), deadline);
      throttle.holdUntil(outage.nextProbeAt);
    } else if (outage.isDoubtful && !this.#hasDoubtedWitness) {
      // One broken part of a site must not keep every crawl from the rest of it.
      log("warning", `${host} serves only some pages. Going on with the rest.`);
      this.#hasDoubtedWitness = true;
      this.#suspectRun = HOPELESS_RUN;
      this.#outage = undefined;
    } else {
      if (!outage.isGivenUp) log("error", `${host} is still down, so its requests are left for the next crawl.`);
      outage.isGivenUp = true;
      outage.nextProbeAt = now + GIVEN_UP_MS;
    }
  }

  /** Leaves the request for when the host is back, or for the next crawl. */
  #putOff({ url }: QueuedRequest, { cause, isGivenUp }: Outage): Step {
    const { throttle, forgetRobotsFailure } = this.#options;
    forgetRobotsFailure(url);
    const reason: Reason = { code: "host_down", message: `${throttle.host} went down: ${cause.message}` };
    return isGivenUp
      ? complete({ outcome: "skipped", reason, tryNextRun: true })
      : { next: "retry", notBefore: Date.now(), reason, isExcused: true };
  }
}
