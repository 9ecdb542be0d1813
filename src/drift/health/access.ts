// Tells a site that is down, or that keeps the crawler out, from one that answers.
import type { ReasonCode } from "../../core/outcomes.ts";
import type { Visit } from "./sample.ts";

export type Obstacle = "outage" | "block";

const OUTAGES: (ReasonCode | undefined)[] = ["network", "tls", "timeout", "robots_unavailable", "bad_encoding"];
const BLOCKS: (ReasonCode | undefined)[] = [
  "bot_check",
  "login_wall",
  "paywall",
  "consent_wall",
  "robots",
  "rate_limited",
];
const BLOCKING_STATUSES = [401, 402, 403, 407, 429, 451];

export function obstacleOf({ result: { reason, reply }, notice }: Visit): Obstacle | undefined {
  if (notice !== undefined) return "outage";
  const status = reply?.status ?? Number(/HTTP (\d{3})/.exec(reason?.message ?? "")?.[1]);
  if (BLOCKS.includes(reason?.code) || BLOCKING_STATUSES.includes(status)) return "block";
  return OUTAGES.includes(reason?.code) || status >= 500 || status === 408 ? "outage" : undefined;
}

/** The obstacle that most of the visits met, with one of them in words. */
export function prevailingObstacle(visits: readonly Visit[]): { obstacle: Obstacle; message: string } | undefined {
  const met = visits.filter(obstacleOf);
  if (met.length === 0 || met.length * 2 < visits.length) return undefined;
  const blocked = met.filter((visit) => obstacleOf(visit) === "block");
  const [obstacle, [example]] =
    blocked.length * 2 >= met.length
      ? (["block", blocked] as const)
      : (["outage", met.filter((visit) => !blocked.includes(visit))] as const);
  const what =
    obstacle === "block" ? "were refused or walled" : example?.notice ? "show only a notice" : "did not answer";
  return {
    obstacle,
    message: `${met.length} of ${visits.length} pages ${what}, e.g. ${example?.url}: ${example?.notice ? JSON.stringify(example.notice) : example?.result.reason?.message}`,
  };
}
