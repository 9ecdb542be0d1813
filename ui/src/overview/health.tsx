// A spider's health, as every view shows it.
import { Link } from "@tanstack/react-router";
import type { Health } from "../api/routes.d.ts";
import { Badge } from "../design/badge.tsx";
import type { Tone } from "../design/tone.ts";

const STATES: Record<Health["state"], { tone: Tone; name: string }> = {
  failing: { tone: "bad", name: "Failing" },
  warning: { tone: "warning", name: "Warning" },
  unchecked: { tone: "neutral", name: "Not checked" },
  healthy: { tone: "good", name: "Healthy" },
};

export const needsAttention = ({ state }: Health) => state === "failing" || state === "warning";

export const toneOfHealth = ({ state }: Health) => STATES[state].tone;

export function HealthBadge({ health }: { health: Health }) {
  const { tone, name } = STATES[health.state];
  return <Badge tone={tone}>{health.cause === "never_crawled" ? "Not crawled" : name}</Badge>;
}

interface CauseProps {
  spider: string;
  health: Health;
}

/** A link to where the cause is mended, or looked into. */
export function MendingLink({ spider, health: { cause, reason, job } }: CauseProps) {
  const params = { spider };
  switch (cause) {
    case "check_failed":
      return (
        <Link to="/spiders/$spider/health" params={params}>
          See the check
        </Link>
      );
    case "yield_fell":
    case "never_checked":
    case "check_outdated":
      return (
        <Link to="/spiders/$spider/health" params={params}>
          Check it
        </Link>
      );
    case "crawl_failed":
    case "nothing_stored":
    case "pages_lost":
    case "pages_put_off":
      return (
        <Link to="/spiders/$spider/urls" params={params} search={{ reason }}>
          See the URLs
        </Link>
      );
    case "crawl_unfinished":
    case "host_paused":
      return (
        <Link to="/spiders/$spider/runs" params={params}>
          See the runs
        </Link>
      );
    case "schedule_failed":
      return (
        <Link to="/spiders/$spider/edit" params={params}>
          Open the editor
        </Link>
      );
    case "job_failed":
      return (
        <Link to="/activity/$job" params={{ job: job ?? "" }}>
          See the job
        </Link>
      );
    default:
      return null;
  }
}

export function HealthCause({ spider, health }: CauseProps) {
  return (
    <>
      {health.message} <MendingLink spider={spider} health={health} />
    </>
  );
}
