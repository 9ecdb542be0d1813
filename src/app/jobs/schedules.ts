// Crawls and health checks on a cron expression.
import { z } from "zod";
import { ConfigError } from "../../core/errors.ts";
import { checkTimetable } from "../../fleet/cron.ts";
import type { Schedule, ScheduledJob } from "../../fleet/jobs.ts";
import { planInputs, spiderOrDefinitionInput } from "../crawls/crawl-inputs.ts";
import { sourceToCrawl, spiderToCrawl } from "../crawls/crawl-plan.ts";
import { projectInput } from "../runtime/inputs.ts";
import { useCase } from "../runtime/use-case.ts";
import { saveSource } from "../spiders/save-source.ts";
import { DEFAULT_TIMEZONE } from "./defaults.ts";
import { shardsInput } from "./enqueue.ts";
import { inFleet } from "./in-fleet.ts";

const healthInput = z.boolean().default(false).describe("Mean the spider's health check, instead of its crawl.");

const jobOutput = z.object({ kind: z.enum(["crawl", "health"]), project: z.string(), spider: z.string() });

const scheduleOutput = jobOutput.extend({
  shards: z.int().optional(),
  since: z.string().optional(),
  cron: z.string(),
  timezone: z.string(),
  next: z.string().nullable().describe("When it next comes due, as an ISO time."),
}) satisfies z.ZodType<Schedule>;

const addInput = z.object({
  spider: spiderOrDefinitionInput,
  project: projectInput,
  cron: z.string().describe('When it comes due, like "0 6 * * *".'),
  timezone: z.string().default(DEFAULT_TIMEZONE).describe("The zone of the cron expression, such as Europe/Berlin."),
  health: healthInput,
  shards: shardsInput,
  since: planInputs.since,
});

/** Saves the spider and schedules it, in place of any schedule of the same kind that it has. */
export const scheduleSpider = useCase({ input: addInput, output: scheduleOutput }, (runtime, input, { log }) =>
  inFleet({ runtime, project: input.project }, async (workspace) => {
    const { health, shards, since } = input;
    const timetable = checkTimetable(input, runtime.optionName);
    const source = await sourceToCrawl(input.spider, workspace);
    // A spider that cannot be crawled is refused now, and not when it comes due.
    spiderToCrawl(source, { since }, workspace, log);
    const { name: spider, project } = (await saveSource(source, workspace)).spider;
    const job: ScheduledJob = health
      ? { kind: "health", project, spider }
      : { kind: "crawl", project, spider, shards, since };
    return workspace.jobs.addSchedule(job, timetable, runtime.optionName);
  }),
);

export const listSchedules = useCase(
  {
    input: z.object({ project: projectInput.describe("Only this project's schedules. Default: every project's.") }),
    output: z.array(scheduleOutput),
  },
  async (runtime, { project }) => {
    const all = await inFleet({ runtime, project }, ({ jobs }) => jobs.schedules());
    return project === undefined ? all : all.filter((schedule) => schedule.project === project);
  },
);

/** A crawl that is under way goes on. @throws ConfigError if there is no such schedule */
export const removeSchedule = useCase(
  {
    input: z.object({ spider: z.string().describe("The spider's name."), project: projectInput, health: healthInput }),
    output: jobOutput,
  },
  (runtime, input) =>
    inFleet({ runtime, project: input.project }, async ({ jobs, project }) => {
      const job = { kind: input.health ? "health" : "crawl", project, spider: input.spider } as const;
      if (await jobs.removeSchedule(job)) return job;
      throw new ConfigError({
        problem: `"${job.spider}" has no ${job.kind} schedule in project "${project}"`,
        fix: '"scrapai schedule list" shows what there is.',
      });
    }),
);
