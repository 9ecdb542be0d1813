import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { ScrapaiError } from "../../../core/errors.ts";
import type { StoredJob } from "../../../store/jobs.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { type UseCase, useCase } from "../../runtime/use-case.ts";
import { workspaceOf } from "../../runtime/workspace.ts";
import { describeJob, type Job, jobOutput } from "./describe.ts";
import type { JobKind } from "./kind.ts";
import { KEEP_JOBS_MS, MAX_JOB_INPUT_BYTES, MAX_QUEUED_JOBS } from "./limits.ts";
import { newsOf, WORK } from "./news.ts";
import { SLOT_WAIT } from "./waits.ts";

const MAX_KEY_CHARS = 255;

const keyInput = {
  idempotencyKey: z
    .string()
    .min(1)
    .max(MAX_KEY_CHARS)
    .optional()
    .describe("Any text of yours. Sent again with the same input, it gives the same job, for as long as that is kept."),
};

/** As it will be read back. The project is the job's own, and no part of its input. */
function inputToStore({ project: _project, ...input }: Record<string, unknown>): Record<string, unknown> {
  const text = JSON.stringify(input);
  if (Buffer.byteLength(text) <= MAX_JOB_INPUT_BYTES) return JSON.parse(text);
  throw new ScrapaiError("body_too_large", `A job's input is over ${MAX_JOB_INPUT_BYTES / 2 ** 20} MiB.`);
}

function refuseOtherInput(job: StoredJob, asked: Pick<StoredJob, "kind" | "project" | "input">): void {
  const { kind, project, input } = job;
  if (isDeepStrictEqual({ kind, project, input }, asked)) return;
  throw new ScrapaiError("conflict", `This idempotency key belongs to job ${job.id}, which has another input.`);
}

/**
 * Checks and stores a job whose input has passed its kind's schema. A kind that must store something of its own under
 * the job's id before the job runs gives that `id`.
 * @throws what the kind's check throws, or ScrapaiError `busy`, `conflict` or `body_too_large`
 */
export async function addJob<Input extends z.ZodObject>(
  runtime: Runtime,
  kind: JobKind<Input>,
  given: z.output<Input>,
  { idempotencyKey, id = randomUUID() }: { idempotencyKey?: string | undefined; id?: string } = {},
): Promise<Job> {
  const { project, store } = await workspaceOf({ runtime, project: given.project as string | undefined });
  const asked = { kind: kind.name, project, input: inputToStore(given) };

  async function add(): Promise<StoredJob> {
    const { spider, locksSpider = false } = await kind.check(runtime, given);
    const { lane, isListed = true, keepMs = KEEP_JOBS_MS } = kind;
    const terms = { lane, isListed, keepMs, locksSpider, waitingFor: SLOT_WAIT };
    const origin = { caller: runtime.caller ?? null, idempotencyKey: idempotencyKey ?? null };
    const added = await store.jobs.add({ id, spider, ...asked, ...terms, ...origin }, MAX_QUEUED_JOBS);
    if (!added) throw new ScrapaiError("busy", `${MAX_QUEUED_JOBS} jobs are queued. Try again later, or cancel some.`);
    newsOf(runtime).emit(WORK);
    return added;
  }

  // The key is looked up before the check, which the first job's own work may have made fail.
  const known = idempotencyKey === undefined ? undefined : await store.jobs.findByKey(idempotencyKey);
  const job = known ?? (await add());
  refuseOtherInput(job, asked);
  return describeJob(job, store.jobs, runtime.optionName);
}

/** The use case that starts a job of this kind. It takes the kind's input, and `idempotencyKey`. */
export function jobStarter<Shape extends z.ZodRawShape>(
  kind: JobKind<z.ZodObject<Shape>>,
): UseCase<z.ZodObject<Shape & typeof keyInput>, typeof jobOutput> {
  const input = z.object({ ...kind.input.shape, ...keyInput });
  return useCase({ input, output: jobOutput }, (runtime, asked) => {
    const { idempotencyKey, ...given } = asked as { idempotencyKey?: string };
    return addJob(runtime, kind, given as z.output<typeof kind.input>, { idempotencyKey });
  });
}
