// Finds the running jobs whose runner is gone, and puts them back in the queue.
import { nowInIso } from "../../../core/clock.ts";
import type { JobHead } from "../../../store/jobs.ts";
import { type JobDesk, updateJob } from "./ending.ts";
import { SLOT_WAIT } from "./waits.ts";

/**
 * A process that dies frees its seat at once. But PostgreSQL may keep the lock of a machine that has lost power for
 * hours, so a job that has not been heard of for this long is taken too.
 */
const MAX_SILENCE_MS = 120_000;

export class Orphans {
  readonly #desk: JobDesk;
  readonly #ownSeat: number;
  /** For each job of another runner: its last sign of life, and when that was first seen. No clocks are compared. */
  #heard = new Map<string, { sign: string; since: number }>();

  constructor(desk: JobDesk, ownSeat: number) {
    this.#desk = desk;
    this.#ownSeat = ownSeat;
  }

  /**
   * `others` are the running jobs that this runner does not have. They must have been read before this looks at their
   * seats, or a new holder's job could be taken for a dead one's. Gives whether it put any back.
   */
  async requeue(others: readonly JobHead[]): Promise<boolean> {
    this.#listenTo(others);
    const liveSeats = new Set<number | null>();
    for (const seat of new Set(others.map((job) => job.seat as number))) {
      // A job on this runner's own seat is its predecessor's.
      if (seat !== this.#ownSeat && (await this.#desk.jobs.isSeatTaken(seat))) liveSeats.add(seat);
    }
    const orphans = others.filter((job) => !liveSeats.has(job.seat) || this.#isSilent(job));
    for (const job of orphans) {
      const lines = [{ at: nowInIso(), level: "warning", message: "The server that ran the job is gone." } as const];
      await updateJob(this.#desk, job, { state: "queued", waitingFor: SLOT_WAIT, crashes: job.crashes + 1, lines });
    }
    return orphans.length > 0;
  }

  #listenTo(jobs: readonly JobHead[]): void {
    const heard = jobs.map(({ id, attempts, ranMs }) => {
      const last = this.#heard.get(id);
      const sign = `${attempts} ${ranMs}`;
      return [id, last?.sign === sign ? last : { sign, since: performance.now() }] as const;
    });
    this.#heard = new Map(heard);
  }

  #isSilent({ id }: JobHead): boolean {
    return performance.now() - (this.#heard.get(id)?.since ?? Number.POSITIVE_INFINITY) > MAX_SILENCE_MS;
  }
}
