// Ends a rendering that takes too long, and tells an endless script from a page that is only slow.
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import type { Reason } from "../core/outcomes.ts";
import type { Traffic } from "./traffic.ts";
import { whenResponsive } from "./waiting.ts";

const TICK_MS = 250;
/** However long `DOWNLOAD_TIMEOUT` is, since a stuck page holds a tab and a core. */
const MAX_PATIENCE_MS = 60_000;
/** Beyond the waits that a page is owed, for reading it. */
const SPARE_MS = 15_000;

const seconds = (ms: number) => `${Math.round(ms / 100) / 10} s`;

export class Watchdog {
  readonly #tab: Page;
  readonly #traffic: Traffic;
  /** For the page to load, and for its script to take a break. */
  readonly #patienceMs: number;
  #allowedMs: number;
  #spentMs = 0;
  #silentMs = 0;
  #hasLoaded = false;
  #isAsking = false;

  constructor(tab: Page, traffic: Traffic, timeoutMs: number) {
    this.#tab = tab;
    this.#traffic = traffic;
    this.#patienceMs = Math.min(timeoutMs, MAX_PATIENCE_MS);
    this.#allowedMs = this.#patienceMs;
  }

  /** The page has loaded, and its spider's waits may take `owedMs` from now. */
  loaded(owedMs: number): void {
    this.#hasLoaded = true;
    this.#allowedMs = owedMs + SPARE_MS;
    this.#spentMs = 0;
  }

  /** Resolves when time is up. It counts ticks, so that a stall of our own process is not held against the page. */
  async expiry(signal: AbortSignal): Promise<Reason> {
    while (this.#spentMs < this.#allowedMs && this.#silentMs < this.#patienceMs) {
      await sleep(TICK_MS, undefined, { signal });
      // The wait for a document has a limit of its own, and the browser answers no call until it is over.
      if (this.#traffic.awaitsDocument) continue;
      this.#spentMs += TICK_MS;
      this.#silentMs += TICK_MS;
      this.#ask();
    }
    return { code: "render_timeout", message: this.#cause() };
  }

  /** Asks the page for a sign of life, unless an earlier question is still open. */
  #ask(): void {
    if (this.#isAsking) return;
    this.#isAsking = true;
    whenResponsive(this.#tab).then(() => {
      this.#isAsking = false;
      this.#silentMs = 0;
    });
  }

  #cause(): string {
    const setting = this.#patienceMs < MAX_PATIENCE_MS ? " (DOWNLOAD_TIMEOUT)" : "";
    const isStuck = this.#silentMs > Math.min(this.#patienceMs, SPARE_MS) / 2;
    if (isStuck)
      return `a script of the page ran for ${seconds(this.#silentMs)} without end, and was stopped${setting}`;
    if (!this.#hasLoaded) return `the page did not load within ${seconds(this.#allowedMs)}${setting}`;
    return `the page's scripts kept the browser too busy to read it within ${seconds(this.#allowedMs)}`;
  }
}
