// How a job is described to a caller.
import { z } from "zod";
import { NotFoundError } from "../../../core/errors.ts";
import { LOG_LEVELS } from "../../../core/log.ts";
import { JOB_STATES, type JobHead, type StoredJob, type StoredJobs, WAIT_REASONS } from "../../../store/jobs.ts";
import { placedProblemSchema } from "../../spiders/schemas.ts";

const LOG_TAIL_LINES = 20;

export const jobIdInput = z.string().describe("The job's id.");

const waitOutput = z.object({
  reason: z.enum(WAIT_REASONS),
  message: z.string(),
  job: z
    .string()
    .optional()
    .describe("For spider_lock: the job that is before it, unless another process has the lock."),
  host: z.string().optional().describe("For host_pause."),
  until: z.string().optional().describe("For host_pause: when it ends."),
});

export const jobLogLineOutput = z.object({
  number: z.int().describe("It counts from 1."),
  at: z.string(),
  level: z.enum(LOG_LEVELS),
  message: z.string(),
});

export const jobSummaryOutput = z.object({
  id: z.string(),
  kind: z.string().describe("crawl, new, health, repair, reextract or export. Later releases may add kinds."),
  project: z.string(),
  spider: z.string().nullable(),
  state: z.enum(JOB_STATES).describe("Only succeeded means that all was done. For the other ends, error says why."),
  waiting_for: waitOutput.nullable().describe("Why a queued or a running job is not getting on."),
  progress: z.record(z.string(), z.number()).nullable().describe("Counts, whose names depend on the kind."),
  error: z
    .object({ code: z.string(), message: z.string(), problems: z.array(placedProblemSchema).optional() })
    .nullable(),
  attempts: z.int().describe("How often it has been taken up. More than 1 after a restart."),
  created_at: z.string(),
  started_at: z.string().nullable(),
  ended_at: z.string().nullable(),
});

export const jobOutput = jobSummaryOutput.extend({
  input: z.record(z.string(), z.unknown()),
  result: z
    .unknown()
    .describe(
      "Its kind decides its shape. Null until the job has ended. One that did not succeed may have one too, of what it did.",
    ),
  log: z.array(jobLogLineOutput).describe(`The last ${LOG_TAIL_LINES} lines. The job's events have more.`),
});

export type JobSummary = z.output<typeof jobSummaryOutput>;
export type Job = z.output<typeof jobOutput>;

export const hasEnded = ({ endedAt }: JobHead) => endedAt !== null;

export function summaryOf(job: JobHead): JobSummary {
  const { id, kind, project, spider, state, progress, error, attempts } = job;
  const times = { created_at: job.createdAt, started_at: job.startedAt, ended_at: job.endedAt };
  return { id, kind, project, spider, state, waiting_for: job.waitingFor, progress, error, attempts, ...times };
}

/** `optionName` spells the input's keys as the caller wrote them. */
export async function describeJob(job: StoredJob, jobs: StoredJobs, optionName: (key: string) => string): Promise<Job> {
  const input = Object.fromEntries(Object.entries(job.input).map(([key, value]) => [optionName(key), value]));
  const log = await jobs.log(job.id, job.logLength - LOG_TAIL_LINES);
  return { ...summaryOf(job), input, result: job.result, log: log.slice(-LOG_TAIL_LINES) };
}

/** @throws NotFoundError */
export function found<Found>(job: Found | undefined): Found {
  if (job) return job;
  throw new NotFoundError({ problem: "there is no such job", fix: "Check the id. Ended jobs are deleted in time." });
}
