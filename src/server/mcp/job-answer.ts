// A job as every tool tells of it, and waiting a while for its end.
import { z } from "zod";
import { getJob, type HealthReport, type Job, type WrittenSpider } from "../../app/index.ts";
import { untilStopping } from "../jobs/until-stopping.ts";
import { partOutputs, textAt } from "./paging.ts";
import { reportOf } from "./report.ts";
import { clipped } from "./sizes.ts";
import { notesOutput, type ToolCall, untrustedOutput } from "./tool.ts";

const PROGRESS_EVERY_SECONDS = 1;

export const jobAnswerOutput = z.object({
  id: z.string().describe("For job_status and cancel_job."),
  kind: z.string(),
  spider: z.string().nullable(),
  state: z
    .enum(["queued", "running", "succeeded", "incomplete", "failed", "cancelled"])
    .describe("Only succeeded means that all was done."),
  progress: z.record(z.string(), z.number()).nullable(),
  ...partOutputs,
  notes: notesOutput,
  untrusted: untrustedOutput({ text: z.string().describe("The job's error, result and warnings, as YAML.") }),
});

type Proposal = WrittenSpider & { doubts: string[]; saved: { version: number } | null };

interface Told {
  /** What a model needs of the result. The REST API has all of it. */
  shown: object;
  notes: string[];
}

function tellProposal({ name, text, preview, rows, doubts, saved }: Proposal): Told {
  const sample = preview.map(({ url, title, author, published_date, content }) => ({
    ...{ url, title, author, published_date },
    content: clipped(content),
  }));
  const notes = [saved ? `The spider is saved as "${name}". start_crawl runs it.` : "The spider is not saved."];
  if (doubts.length > 0) notes.push("Read the doubts before you trust it.");
  return { shown: { doubts, ...(rows ? { rows } : { sample }), spider: text }, notes };
}

/** A check that finds a fault has succeeded as a job, which must not be taken for the spider's health. */
function tellHealth({ ok, spiders: [health] }: HealthReport): Told {
  const { runs: _runs, periods: _periods, ...shown } = health as HealthReport["spiders"][number];
  const note = ok ? "The spider is healthy." : `The spider is NOT healthy (${shown.diagnosis}). Read the findings.`;
  return { shown, notes: [note] };
}

function tellResult({ kind, result }: Job): Told {
  if (!result) return { shown: {}, notes: [] };
  if (kind === "new") return tellProposal(result as Proposal);
  if (kind === "health") return tellHealth(result as HealthReport);
  if (kind !== "crawl") return { shown: result, notes: [] };
  const { queued } = result as { queued: number };
  const left = queued > 0 ? [`${queued} requests are left, with which the next start_crawl goes on.`] : [];
  return { shown: result, notes: [...left, "search_items and list_changes give what is stored."] };
}

function stateNotes({ id, state, error }: Job): string[] {
  if (state === "queued" || state === "running")
    return [`The job has not ended. Call job_status with id "${id}" to wait for it, and do not start it again.`];
  if (state === "incomplete")
    return [`The job did only a part of its work (${error?.code}). Read its error, and tell the user what is missing.`];
  if (state === "failed") return [`The job failed (${error?.code}). Read its error before you try again.`];
  return state === "cancelled" ? ["The job was cancelled. What it had stored is kept."] : [];
}

export function jobAnswer(job: Job, offset = 0): z.output<typeof jobAnswerOutput> {
  const { id, kind, spider, state, progress, error, waiting_for, log } = job;
  const { shown, notes: resultNotes } = tellResult(job);
  const warnings = log.filter(({ level }) => level !== "info").map(({ message }) => message);
  const report = reportOf({ error: error?.message, waiting_for: waiting_for?.message, ...shown, warnings });
  const { text, place, notes } = textAt(report, { offset }, "job_status");
  const allNotes = [...stateNotes(job), ...resultNotes, ...notes];
  return { id, kind, spider, state, progress, ...place, notes: allNotes, untrusted: { text } };
}

function progressLine({ state, progress }: Job): string {
  return [state, ...Object.entries(progress ?? {}).map(([name, count]) => `${name}: ${count}`)].join(", ");
}

/** The job once it has ended, or as it is after `seconds` or when the process stops. It goes on either way. */
export function waitFor(found: Job, seconds: number, call: ToolCall): Promise<Job> {
  const giveUpAt = performance.now() + seconds * 1000;
  const secondsLeft = () => (giveUpAt - performance.now()) / 1000;
  if (found.ended_at === null) call.onJobWanted?.();
  return untilStopping(call.stopping, call.signal, async (signal) => {
    let job = found;
    while (job.ended_at === null && secondsLeft() > 0 && !signal.aborted) {
      await call.tellProgress(progressLine(job));
      const wait = Math.max(Math.min(secondsLeft(), PROGRESS_EVERY_SECONDS), 0);
      job = await getJob(call.runtime, { id: job.id, wait }, { signal });
    }
    return job;
  });
}
