// How a crawl ended, in a word and a sentence. Only one that did all that was asked looks like a success.
import type { ListedRun } from "../../api/routes.d.ts";
import type { Tone } from "../../design/tone.ts";

interface Ending {
  tone: Tone;
  name: string;
  cause?: string;
}

const PUT_OFF = ["host_down", "rate_limited", "robots_unavailable"];
/** A crawl that passes over pages for these reasons may rightly store nothing. */
const SPARED = ["known", "not_modified", "nothing_new", "too_old"];
const RESUMES = "The next crawl goes on from there.";

const FINISHED: Ending = { tone: "good", name: "Finished" };
const AT_LIMIT: Ending = { tone: "neutral", name: "At its limit", cause: "It stopped at a limit on items or pages." };
const STOPPED: Ending = { tone: "warning", name: "Stopped", cause: `It was stopped before its end. ${RESUMES}` };
const INTERRUPTIONS: Record<string, Ending> = {
  error: { tone: "bad", name: "Failed", cause: "An error ended it." },
  killed: { tone: "warning", name: "Cut off", cause: `Its process ended without warning. ${RESUMES}` },
  timeout: { tone: "warning", name: "Out of time", cause: `It ran out of time. ${RESUMES}` },
};

const incomplete = (cause: string | undefined): Ending => ({ tone: "warning", name: "Incomplete", cause });

export function endingOf({ state, stop_reason, reasons, items, lost }: ListedRun): Ending {
  const met = (codes: string[]) => reasons.some(({ reason }) => codes.includes(reason));
  if (state === "running") return { tone: "info", name: "Running" };
  if (state === "failed") return { tone: "bad", name: "Failed", cause: "No page could be fetched." };
  if (state === "interrupted") return INTERRUPTIONS[stop_reason ?? ""] ?? STOPPED;
  if (stop_reason === "host_down" || met(PUT_OFF))
    return incomplete("The site was down or asked for a pause, so pages are left for the next crawl.");
  if (lost) return incomplete(`Pages were lost. The first: ${lost.message}`);
  if (items === 0 && !met(SPARED)) return { tone: "warning", name: "No items", cause: "No page gave an item." };
  return state === "stopped" ? AT_LIMIT : FINISHED;
}
