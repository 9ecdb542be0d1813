// Carries the pauses that hosts ask for between the database and the throttles.
import type { Log } from "../core/log.ts";
import { Throttle } from "../net/throttle.ts";
import type { Spider } from "../spider/spider.ts";

/** The pauses that were stored when the work began, and a way to store another. */
export interface PauseRecord {
  readonly pauses: ReadonlyMap<string, number>;
  pauseHost(host: string, until: number): Promise<void>;
}

const NOTABLE_PAUSE_MS = 1000;
/** Nobody would lift a shorter one. */
const LIFTABLE_PAUSE_MS = 30_000;

export function lengthInWords(ms: number): string {
  if (ms < 120_000) return `${Math.ceil(ms / 1000)} s`;
  return ms < 7_200_000 ? `${Math.ceil(ms / 60_000)} minutes` : `${Math.round(ms / 3_600_000)} hours`;
}

export const howToLift = (host: string) => `"scrapai pauses lift ${host}" ends the pause`;

export class PauseKeeper {
  readonly #settings: Spider["settings"];
  readonly #record: PauseRecord;
  readonly #log: Log;
  readonly #throttles = new Map<string, Throttle>();
  readonly #recorded: Map<string, number>;

  constructor({ settings }: Spider, record: PauseRecord, log: Log) {
    this.#settings = settings;
    this.#record = record;
    this.#log = log;
    this.#recorded = new Map(record.pauses);
  }

  /** The host's one throttle, which begins with its stored pause. */
  throttleOf(host: string): Throttle {
    const known = this.#throttles.get(host);
    if (known) return known;
    const throttle = new Throttle(this.#settings);
    const stored = this.#record.pauses.get(host) ?? 0;
    throttle.pauseUntil(stored);
    this.#throttles.set(host, throttle);
    this.#announce(host, stored, "has asked for a pause, which lasts another");
    return throttle;
  }

  /** Stores the host's pause, if it has asked for a new one. */
  async keep(host: string): Promise<void> {
    const { pausedUntil } = this.throttleOf(host);
    const recorded = this.#recorded.get(host) ?? 0;
    const now = Date.now();
    if (pausedUntil <= Math.max(recorded, now)) return;
    this.#recorded.set(host, pausedUntil);
    if (recorded < now) this.#announce(host, pausedUntil, "asks for a pause of");
    await this.#record.pauseHost(host, pausedUntil);
  }

  #announce(host: string, until: number, what: string): void {
    const ms = until - Date.now();
    if (ms < NOTABLE_PAUSE_MS) return;
    const remedy = ms < LIFTABLE_PAUSE_MS ? "" : ` ${howToLift(host)} for later commands.`;
    this.#log("info", `${host} ${what} ${lengthInWords(ms)}.${remedy}`);
  }
}
