// Tells the user of the pauses that hosts ask for, and stores them for other processes and later work.
import type { Log } from "../../core/log.ts";
import { howToLift, lengthInWords } from "../../net/pause-words.ts";
import type { Throttle, Throttles } from "../../net/throttle.ts";

export type StorePause = (host: string, until: number) => Promise<void>;

const NOTABLE_PAUSE_MS = 1000;
/** Nobody would lift a shorter one. */
const LIFTABLE_PAUSE_MS = 30_000;

export class PauseKeeper {
  readonly #throttles: Throttles;
  readonly #store: StorePause;
  readonly #log: Log;
  /** For each host that this work has met: the end of the pause that its user has been told of. */
  readonly #told = new Map<string, number>();

  constructor(throttles: Throttles, store: StorePause, log: Log) {
    this.#throttles = throttles;
    this.#store = store;
    this.#log = log;
  }

  /** At the first call for a host, it tells of a pause that is running already. */
  throttleOf(host: string): Throttle {
    const throttle = this.#throttles.of(host);
    if (!this.#told.has(host)) this.#tell(throttle, "has asked for a pause, which lasts another");
    return throttle;
  }

  /** Stores the host's pause, if it has asked for a new one. */
  async keep(throttle: Throttle): Promise<void> {
    const { host, pace, pausedUntil } = throttle;
    if (pausedUntil <= Date.now()) return;
    this.#tell(throttle, "asks for a pause of");
    if (pace.isPauseStored) return;
    await this.#store(host, pausedUntil);
    pace.noteStoredPause(pausedUntil);
  }

  /** A pause that only grows is told of once. */
  #tell({ host, pausedUntil }: Throttle, what: string): void {
    const now = Date.now();
    const wasTold = (this.#told.get(host) ?? 0) >= now;
    this.#told.set(host, pausedUntil);
    const ms = pausedUntil - now;
    if (wasTold || ms < NOTABLE_PAUSE_MS) return;
    const remedy = ms < LIFTABLE_PAUSE_MS ? "" : ` ${howToLift(host)} for later commands.`;
    this.#log("info", `${host} ${what} ${lengthInWords(ms)}.${remedy}`);
  }
}
