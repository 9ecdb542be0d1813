import type { Throttle } from "../../net/throttle.ts";
import type { QueuedRequest } from "../../store/frontier.ts";
import type { HostWatch } from "./host-watch.ts";

/** A host whose turns take longer than this is slow. */
const SLOW_MS = 1000;

export interface TurnTiming {
  since: number;
}

/** What the scheduler knows of one host. */
export class ScheduledHost {
  readonly throttle: Throttle;
  readonly watch: HostWatch;
  /** Its turns that are under way, oldest first. */
  readonly turns = new Set<TurnTiming>();
  /** The number of turns that it has had. */
  served = 0;
  lastTurnMs: number | undefined;
  /** Requests that were claimed together and have yet to get their turn. */
  claimed: QueuedRequest[] = [];
  /** When its next waiting request is due. */
  dueAt = 0;
  /** Counts the times that it gained a request, so that one which comes during a claim is not forgotten. */
  arrivals = 0;
  /** A claim or an exclusive turn has it, so the time of its next request is not known yet. */
  isHeld = false;
  /** Until it has been sent a request, its robots.txt may yet ask for a delay. */
  hasSent = false;

  constructor({ throttle, watch }: { throttle: Throttle; watch: HostWatch }) {
    this.throttle = throttle;
    this.watch = watch;
  }

  get isAvailable(): boolean {
    return !this.isHeld && !this.watch.isAsking;
  }

  /** Whether a turn must have the host to itself until it has sent its request. */
  get needsExclusiveTurns(): boolean {
    if (this.watch.isGivenUp) return false;
    return !this.hasSent || this.throttle.delayMs > 0 || this.watch.isDown;
  }

  /** Its first turn is still under way, so nobody knows yet whether it is slow. */
  get isOnTrial(): boolean {
    return this.lastTurnMs === undefined && this.turns.size > 0;
  }

  get readyAt(): number {
    // Such a host's requests are taken only to be left for the next run, so they need not wait.
    const isPutOff = this.watch.isGivenUp || this.throttle.isPausedTooLong;
    return isPutOff ? this.dueAt : Math.max(this.dueAt, this.throttle.readyAt);
  }

  isSlow(now: number): boolean {
    const [oldest] = this.turns;
    return Math.max(this.lastTurnMs ?? 0, now - (oldest?.since ?? now)) > SLOW_MS;
  }
}
