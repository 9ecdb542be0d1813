// Whether a host lets a request be sent at all: by its pause, and by its robots.txt.
import { PageError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import type { Reason, ReasonCode } from "../../core/outcomes.ts";
import { pauseReason } from "../../net/pause-words.ts";
import type { Throttle } from "../../net/throttle.ts";
import type { Guard } from "../../render/guard.ts";
import type { Spider } from "../../spider/spider.ts";
import type { RequestResult, RobotsShelf } from "../../store/frontier.ts";
import type { Fetcher } from "./fetcher.ts";
import type { PauseKeeper } from "./pause-keeper.ts";
import { RobotsCache } from "./robots-cache.ts";

export interface GatekeeperOptions {
  spider: Spider;
  fetcher: Fetcher;
  pauses: PauseKeeper;
  signal: AbortSignal;
  log: Log;
  /** For a shard. */
  shelf?: RobotsShelf | undefined;
}

/** These would have failed the page too, and are better reported as what they are. */
const FAULTS_OF_ANY_REQUEST: readonly ReasonCode[] = ["network", "tls", "plugin_error"];

type Barred = RequestResult & { reason: Reason };

function barredByPause({ host, pausedUntil }: Throttle): Barred {
  return { outcome: "skipped", reason: pauseReason(host, pausedUntil), tryNextRun: true };
}

function barredWithoutRobots({ reason }: PageError): Barred {
  if (reason.code === "private_address") return { outcome: "skipped", reason };
  if (FAULTS_OF_ANY_REQUEST.includes(reason.code)) return { outcome: "failed", reason, tryNextRun: true };
  const message = `robots.txt could not be read: ${reason.message}`;
  return { outcome: "skipped", reason: { ...reason, code: "robots_unavailable", message }, tryNextRun: true };
}

export class Gatekeeper {
  readonly #options: GatekeeperOptions;
  readonly #robots: RobotsCache;

  constructor(options: GatekeeperOptions) {
    this.#options = options;
    this.#robots = new RobotsCache(options.fetcher, options.spider.settings, options.log, options.shelf);
  }

  /** @throws the signal's reason */
  async whyBarred(url: string): Promise<Barred | undefined> {
    const { spider, pauses, signal } = this.#options;
    const { host, origin } = new URL(url);
    const throttle = pauses.throttleOf(host);
    if (throttle.isPausedTooLong) return barredByPause(throttle);
    if (!spider.settings.ROBOTSTXT_OBEY) return undefined;
    const robots = await this.#robots.of(origin, throttle, signal);
    // The request for robots.txt may itself have been answered with a long pause.
    if (robots instanceof PageError)
      return throttle.isPausedTooLong ? barredByPause(throttle) : barredWithoutRobots(robots);
    const line = robots.disallowingLine(url);
    if (line === undefined) return undefined;
    return { outcome: "skipped", reason: { code: "robots", message: `line ${line} of robots.txt disallows it` } };
  }

  /** For the further requests of a page: AJAX calls, later pages, and a rendered page's frames and forms. */
  readonly guard: Guard = async (url) => {
    const barred = await this.whyBarred(url);
    if (barred) throw PageError.from(barred.reason);
  };

  forgetRobotsFailure(url: string): void {
    this.#robots.forgetFailure(new URL(url).origin);
  }
}
