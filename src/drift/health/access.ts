// Tells a site that is down, or that keeps the crawler out, from one that answers.
import type { ReasonCode } from "../../core/outcomes.ts";
import type { PageVisit } from "./sample.ts";

export type Obstacle = "outage" | "block";

export interface PrevailingObstacle {
  obstacle: Obstacle;
  /** How many pages met it, and one of them. */
  message: string;
}

const WALL_REASONS: ReasonCode[] = ["login_wall", "paywall", "consent_wall"];
const BLOCK_REASONS: ReasonCode[] = [...WALL_REASONS, "bot_check", "robots", "rate_limited"];
const OUTAGE_REASONS: ReasonCode[] = ["network", "tls", "timeout", "robots_unavailable", "bad_encoding"];
const BLOCK_STATUSES = [401, 402, 403, 407, 429, 451];
const REQUEST_TIMEOUT = 408;
const FIRST_SERVER_ERROR = 500;

const isAmong = (reasons: ReasonCode[], code: string | undefined) => reasons.some((reason) => reason === code);

/** Whether the reason's code is that of a page which asks for a login, a subscription or consent. */
export const isWall = (code: string | undefined) => isAmong(WALL_REASONS, code);

export function obstacleOf({ result: { reason, reply }, notice }: PageVisit): Obstacle | undefined {
  if (notice !== undefined) return "outage";
  // Without a reply of the page's own, robots.txt or a proxy may have given a status.
  const status = reply?.status ?? reason?.data?.status ?? 0;
  if (isAmong(BLOCK_REASONS, reason?.code) || BLOCK_STATUSES.includes(status)) return "block";
  const isServerFault = status >= FIRST_SERVER_ERROR || status === REQUEST_TIMEOUT;
  return isAmong(OUTAGE_REASONS, reason?.code) || isServerFault ? "outage" : undefined;
}

/** Whether the site gave the page that was asked for, rather than an obstacle or a "not found" with HTTP 200. */
export const showsOwnPage = (visit: PageVisit) => !obstacleOf(visit) && visit.result.reason?.code !== "soft_404";

function describeObstacle(obstacle: Obstacle, { url, notice, result }: PageVisit): string {
  if (obstacle === "block") return `were refused or walled, e.g. ${url}: ${result.reason?.message}`;
  if (notice) return `show only a notice, e.g. ${url}: ${JSON.stringify(notice)}`;
  return `did not answer, e.g. ${url}: ${result.reason?.message}`;
}

/** The commoner obstacle, if at least half of the visits met one. */
export function prevailingObstacle(visits: readonly PageVisit[]): PrevailingObstacle | undefined {
  const hindered = visits.filter(obstacleOf);
  if (hindered.length === 0 || hindered.length * 2 < visits.length) return undefined;
  const blocked = hindered.filter((visit) => obstacleOf(visit) === "block");
  const obstacle = blocked.length * 2 >= hindered.length ? "block" : "outage";
  const example = hindered.find((visit) => obstacleOf(visit) === obstacle) as PageVisit;
  return { obstacle, message: `${hindered.length} of ${visits.length} pages ${describeObstacle(obstacle, example)}` };
}
