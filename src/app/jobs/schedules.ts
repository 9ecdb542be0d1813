// Crawls and health checks on a cron expression.
import { z } from "zod";
import { NotFoundError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { loopSharer } from "../../core/share-loop.ts";
import { checkTimetable } from "../../fleet/cron.ts";
import type { Schedule, ScheduledJob } from "../../fleet/jobs.ts";
import { SCHEDULE_KINDS } from "../../store/schedules.ts";
import { planInputs, spiderOrDefinitionInput } from "../crawls/crawl-inputs.ts";
import { sourceToCrawl, spiderToCrawl } from "../crawls/crawl-plan.ts";
import { projectInput } from "../runtime/inputs.ts";
import { useCase } from "../runtime/use-case.ts";
import { type Workspace, workspaceOf } from "../runtime/workspace.ts";
import { saveSource } from "../spiders/save-source.ts";
import { DEFAULT_TIMEZONE } from "./defaults.ts";
import { shardsInput } from "./enqueue.ts";
import { jobOfFiring } from "./firings.ts";
import { jobSummaryOutput } from "./queue/describe.ts";
import { scheduleBook } from "./schedule-book.ts";

const MAX_CRON_CHARS = 1000;

const healthInput = z.boolean().default(false).describe("Mean the spider's health check, instead of its crawl.");

export const scheduledJobOutput = z.object({ kind: z.enum(SCHEDULE_KINDS), project: z.string(), spider: z.string() });

const lastOutput = z.object({
  due_at: z.string(),
  message: z.string().describe("What was done about it."),
  job: jobSummaryOutput
    .pick({ id: true, state: true })
    .nullable()
    .describe("The schedule's latest job, for as long as that is kept. Null if a worker ran it."),
});

export const scheduleOutput = scheduledJobOutput
  .extend({
    shards: z.int().optional(),
    since: z.string().optional(),
    cron: z.string(),
    timezone: z.string(),
    next: z.string().nullable().describe("When it next comes due, as an ISO time."),
    last: lastOutput.nullable().describe("The last time that it came due."),
  })
  .meta({ id: "Schedule" }) satisfies z.ZodType<Schedule>;

export const scheduleInputs = {
  cron: z.string().max(MAX_CRON_CHARS).describe('When it comes due, like "0 6 * * *".'),
  timezone: z.string().default(DEFAULT_TIMEZONE).describe("The zone of the cron expression, such as Europe/Berlin."),
  shards: shardsInput,
  since: planInputs.since,
};

async function withLast(schedule: Schedule, { store }: Workspace): Promise<z.output<typeof scheduleOutput>> {
  const stored = await store.findSpider(schedule.project, schedule.spider);
  const firing = stored && (await store.schedules.lastFiring({ spiderId: stored.id, kind: schedule.kind }));
  if (!firing) return { ...schedule, last: null };
  const job = await jobOfFiring(firing, store);
  const due_at = new Date(firing.dueAt).toISOString();
  return { ...schedule, last: { due_at, message: firing.message, job: job ? { id: job.id, state: job.state } : null } };
}

export async function describeSchedules(schedules: readonly Schedule[], workspace: Workspace) {
  const letOthersRun = loopSharer();
  const described = [];
  for (const schedule of schedules) {
    described.push(await withLast(schedule, workspace));
    await letOthersRun();
  }
  return described;
}

function remindOfServer({ runtime, store }: Workspace, log: Log): void {
  if (!store.fleet && !runtime.caller) log("info", 'On SQLite, schedules run only while "scrapai serve" does.');
}

const addInput = z.object({
  spider: spiderOrDefinitionInput,
  project: projectInput,
  health: healthInput,
  ...scheduleInputs,
});

/** Saves the spider and schedules it, in place of any schedule of the same kind that it has. */
export const scheduleSpider = useCase({ input: addInput, output: scheduleOutput }, async (runtime, input, { log }) => {
  const { health, shards, since } = input;
  const timetable = checkTimetable(input, runtime.optionName);
  const workspace = await workspaceOf({ runtime, project: input.project });
  const source = await sourceToCrawl(input.spider, workspace);
  // A spider that cannot be crawled is refused now, and not when it comes due.
  spiderToCrawl(source, { since }, workspace, log);
  const stored = (await saveSource(source, workspace)).spider;
  const { name: spider, project } = stored;
  const job: ScheduledJob = health
    ? { kind: "health", project, spider }
    : { kind: "crawl", project, spider, shards, since };
  const schedule = await scheduleBook(workspace).set(stored, job, timetable);
  remindOfServer(workspace, log);
  return withLast(schedule, workspace);
});

export const listSchedules = useCase(
  {
    input: z.object({ project: projectInput.describe("Only this project's schedules. Default: every project's.") }),
    output: z.array(scheduleOutput),
  },
  async (runtime, { project }, { log }) => {
    const workspace = await workspaceOf({ runtime, project });
    const schedules = await scheduleBook(workspace).list(project);
    if (schedules.length > 0) remindOfServer(workspace, log);
    return describeSchedules(schedules, workspace);
  },
);

/** A crawl that is under way goes on. @throws NotFoundError */
export const removeSchedule = useCase(
  {
    input: z.object({ spider: z.string().describe("The spider's name."), project: projectInput, health: healthInput }),
    output: scheduledJobOutput,
  },
  async (runtime, input) => {
    const workspace = await workspaceOf({ runtime, project: input.project });
    const job = { kind: input.health ? "health" : "crawl", project: workspace.project, spider: input.spider } as const;
    if (await scheduleBook(workspace).remove(job)) return job;
    throw new NotFoundError({
      problem: `"${job.spider}" has no ${job.kind} schedule in project "${job.project}"`,
      fix: `${runtime.caller ? "The list of schedules" : '"scrapai schedule list"'} shows what there is.`,
    });
  },
);
