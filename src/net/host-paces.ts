// What all the work of a runtime shares about each host. `throttle.ts` has the rules by which a spider uses it.
import { MAX_PAUSE_MS, MAX_RETRY_AFTER_MS } from "../core/limits.ts";
import { Line } from "./line.ts";

/** A host is forgotten this long after its last request, so that memory does not grow with every host ever met. */
const REMEMBERED_MS = 10 * 60_000;
const SWEEP_EVERY_MS = 60_000;

export class HostPace {
  /** The requests that are under way. */
  readonly connections = new Line();
  /** The one request that is to be sent next. */
  readonly departures = new Line();
  /** `Crawl-delay`, as whoever last read robots.txt found it. */
  crawlDelayMs = 0;
  #last: { sentAt: number; sender?: object } = { sentAt: Number.NEGATIVE_INFINITY };
  #rememberedUntil = 0;
  #pausedUntil = 0;
  #storedUntil = 0;
  /** By `performance.now()`. A reading of the database that began later and lacks the pause shows that it was lifted. */
  #storedAt = 0;

  get lastRequest(): { readonly sentAt: number; readonly sender?: object } {
    return this.#last;
  }

  get pausedUntil(): number {
    return this.#pausedUntil;
  }

  get isPauseStored(): boolean {
    return this.#pausedUntil <= this.#storedUntil;
  }

  /** `delayMs` is what the sender will keep before its next request. */
  noteRequest(sender: object, sentAt: number, delayMs: number): void {
    this.#last = { sentAt, sender };
    this.#rememberedUntil = Math.max(this.#rememberedUntil, sentAt + Math.max(delayMs, REMEMBERED_MS));
  }

  pauseUntil(time: number): void {
    const now = Date.now();
    if (time <= Math.max(this.#pausedUntil, now)) return;
    this.#pausedUntil = Math.min(time, now + MAX_PAUSE_MS);
    // A visit stores the pause when it ends, and may wait this long first. If it is cancelled, the pause is never stored.
    this.#storedAt = performance.now() + MAX_RETRY_AFTER_MS;
  }

  /** The database has a pause that ends at `time`. */
  noteStoredPause(time: number): void {
    this.pauseUntil(time);
    this.#storedUntil = Math.max(this.#storedUntil, time);
    if (this.isPauseStored) this.#storedAt = performance.now();
  }

  wasPauseStoredBefore(moment: number): boolean {
    return this.#storedAt < moment;
  }

  liftPause(): void {
    this.#pausedUntil = 0;
    this.#storedUntil = 0;
  }

  mayBeForgotten(now: number): boolean {
    const isInUse = !this.connections.isEmpty || !this.departures.isEmpty;
    return !isInUse && now > Math.max(this.#rememberedUntil, this.#pausedUntil);
  }
}

/** Hosts are `URL.host`, with their port. */
export class HostPaces {
  readonly #paces = new Map<string, HostPace>();
  #sweptAt = Date.now();

  get size(): number {
    return this.#paces.size;
  }

  get hasPauses(): boolean {
    const now = Date.now();
    return [...this.#paces.values()].some(({ pausedUntil }) => pausedUntil > now);
  }

  /** Ask again at each use, since an idle host is forgotten. */
  of(host: string): HostPace {
    const known = this.#paces.get(host);
    if (known) return known;
    this.#forgetIdleHosts();
    const pace = new HostPace();
    this.#paces.set(host, pace);
    return pace;
  }

  /**
   * Takes over the pauses in the database, where other processes record and lift them too.
   * `readAt` is `performance.now()` from just before they were read.
   */
  followStore(stored: ReadonlyMap<string, number>, readAt: number): void {
    for (const pace of this.#paces.values()) if (pace.wasPauseStoredBefore(readAt)) pace.liftPause();
    for (const [host, until] of stored) this.of(host).noteStoredPause(until);
  }

  /** Work that is waiting for the host goes on. */
  liftPause(host: string): void {
    this.#paces.get(host)?.liftPause();
  }

  #forgetIdleHosts(): void {
    const now = Date.now();
    if (now - this.#sweptAt < SWEEP_EVERY_MS) return;
    this.#sweptAt = now;
    for (const [host, pace] of this.#paces) if (pace.mayBeForgotten(now)) this.#paces.delete(host);
  }
}
