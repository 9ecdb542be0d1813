// How spiders fare and what they are doing: a project's, with the worst first, or one alone.
import { z } from "zod";
import { NotFoundError } from "../../core/errors.ts";
import type { SpiderHealth } from "../../drift/health/summary.ts";
import type { NextTime } from "../../fleet/jobs.ts";
import type { JobHead } from "../../store/jobs.ts";
import type { RunYield, SpiderStanding } from "../../store/overview.ts";
import type { ScheduleKind } from "../../store/schedules.ts";
import { jobSummaryOutput, summaryOf } from "../jobs/queue/describe.ts";
import { scheduleBook } from "../jobs/schedule-book.ts";
import { projectInput, storedSpiderInput } from "../runtime/inputs.ts";
import { firstPageOf, pagedSchema, pagingInputs, positionOf } from "../runtime/paging.ts";
import { jsonWithoutServerPaths, withoutServerPaths } from "../runtime/server-paths.ts";
import { useCase } from "../runtime/use-case.ts";
import { type Workspace, workspaceOf } from "../runtime/workspace.ts";
import { runOutput, runSchema } from "../spiders/browse/runs.ts";
import { nameFilterInput } from "../spiders/browse/spiders.ts";
import { findStoredSpider } from "../spiders/find-spider.ts";
import { spiderHealthOutput } from "../upkeep/health/output.ts";
import { healthOf, rankOf, tellingCheck, whyOutdated } from "./health.ts";
import { RUNS_JUDGED } from "./run-faults.ts";
import { type Health, healthSchema } from "./verdict.ts";

const RUNS_PLOTTED = 20;

const recentRunSchema = z.object({
  id: z.int(),
  started_at: z.string(),
  state: runSchema.shape.state,
  items: runSchema.shape.items,
  lost: z.int().describe("Its pages that failed, were rejected or were read only in part. Not dead links."),
});

const overviewShape = {
  name: z.string(),
  active: z.boolean(),
  source_url: z.string().nullable().describe("Its source_url, or else its first start URL."),
  health: healthSchema,
  last_run: runSchema.nullable(),
  recent_runs: z.array(recentRunSchema).describe(`Its latest ${RUNS_PLOTTED} runs, oldest first.`),
  last_check_at: z.string().nullable().describe("When the check that its health goes by was made."),
  next_crawl_at: z.string().nullable().describe("Null without a schedule, and for a spider that is not active."),
  next_check_at: z.string().nullable(),
  open_job: jobSummaryOutput.nullable().describe("Its oldest running job, or else its oldest queued one."),
};

const overviewSchema = z.object(overviewShape).meta({ id: "SpiderOverview" });

interface JudgedSpider {
  standing: SpiderStanding;
  health: Health;
  schedules: NextTime[];
  job: JobHead | undefined;
}

function bySpider<Entry extends { spider: string | null }>(entries: Entry[]): Map<string | null, Entry[]> {
  const groups = new Map<string | null, Entry[]>();
  for (const entry of entries) groups.set(entry.spider, [...(groups.get(entry.spider) ?? []), entry]);
  return groups;
}

async function judgeSpiders(workspace: Workspace, which: { id?: number; nameHas?: string | undefined }) {
  const { runtime, store, project } = workspace;
  // The jobs are read before the runs, so that a crawl that ends meanwhile never seems not to have happened.
  const openJobs = bySpider((await store.jobs.open()).filter((job) => job.project === project));
  const allSchedules = bySpider(await scheduleBook(workspace).nextTimes(project));
  const pauses = await store.pauses.list();
  const standings = await store.overview.standings({ project, ...which, runs: RUNS_JUDGED });
  return standings.map((standing): JudgedSpider => {
    const schedules = allSchedules.get(standing.name) ?? [];
    const jobs = openJobs.get(standing.name) ?? [];
    const verdict = healthOf(standing, { scheduled: schedules.map(({ kind }) => kind), pauses });
    // A check that a command or a worker made has the operator's words.
    const health = { ...verdict, message: withoutServerPaths(verdict.message, runtime) };
    return { standing, health, schedules, job: jobs.find(({ state }) => state === "running") ?? jobs[0] };
  });
}

async function describeSpiders(
  spiders: JudgedSpider[],
  { store }: Workspace,
): Promise<z.output<typeof overviewSchema>[]> {
  const ids = spiders.map(({ standing }) => standing.id);
  const outlines = await store.overview.outlines(ids, RUNS_PLOTTED);
  return spiders.map(({ standing, health, schedules, job }) => {
    const { id, name, active, lastRun } = standing;
    const { yields = [], siteUrl = null } = outlines.get(id) ?? {};
    const nextOf = (wanted: ScheduleKind) => (active && schedules.find(({ kind }) => kind === wanted)?.next) || null;
    const recentRunOf = (run: RunYield) => ({
      id: run.id,
      started_at: run.startedAt,
      // Only the summary knows whether a run that says "running" was killed.
      state: run.id === lastRun?.id ? lastRun.state : run.state,
      items: run.items,
      lost: run.lost?.count ?? 0,
    });
    return {
      name,
      active,
      source_url: siteUrl,
      health,
      last_run: lastRun ? runOutput(lastRun) : null,
      recent_runs: yields.map(recentRunOf).reverse(),
      last_check_at: tellingCheck(standing)?.checkedAt ?? null,
      next_crawl_at: nextOf("crawl"),
      next_check_at: nextOf("health"),
      open_job: job ? summaryOf(job) : null,
    };
  });
}

const needsAttention = ({ standing, health }: JudgedSpider) =>
  standing.active && (health.state === "failing" || health.state === "warning");

const SELECTIONS = {
  all: () => true,
  attention: needsAttention,
  busy: ({ job, standing }) => job !== undefined || standing.lastRun?.state === "running",
  unchecked: ({ standing, health }) => standing.active && health.state === "unchecked",
  healthy: ({ standing, health }) => standing.active && health.state === "healthy",
  inactive: ({ standing }) => !standing.active,
} satisfies Record<string, (spider: JudgedSpider) => boolean>;

type Selection = keyof typeof SELECTIONS;
const selectionSchema = z.enum(Object.keys(SELECTIONS) as Selection[]);

const forEachSelection = <Value>(valueFor: (selection: Selection) => Value) =>
  Object.fromEntries(selectionSchema.options.map((name) => [name, valueFor(name)])) as Record<Selection, Value>;

/** Its place in the list, as a text that sorts. Spiders without a fault keep their places, whatever their checks say. */
function placeOf(spider: JudgedSpider): string {
  const { standing, health } = spider;
  const restingGroup = standing.active ? "8" : "9";
  return `${needsAttention(spider) ? rankOf(health) : restingGroup} ${standing.name.toLowerCase()} ${standing.name}`;
}

/** The failing spiders, those with a warning, the other active ones, and the inactive ones, each by name. */
export const pageOfOverviews = useCase(
  {
    input: z.object({
      project: projectInput,
      name: nameFilterInput,
      show: selectionSchema
        .default("all")
        .describe("attention is the active spiders that fail or have a warning. busy is those with a job or a crawl."),
      ...pagingInputs,
    }),
    output: pagedSchema(overviewSchema).extend({
      counts: z
        .object(forEachSelection(() => z.int()))
        .describe("How many spiders each value of show gives, with this name."),
    }),
  },
  async (runtime, { project, name, show, limit, cursor }) => {
    const after = positionOf(cursor, z.string()) ?? "";
    const workspace = await workspaceOf({ runtime, project });
    const spiders = await judgeSpiders(workspace, { nameHas: name });
    const counts = forEachSelection((selection) => spiders.filter(SELECTIONS[selection]).length);
    const wanted = spiders
      .filter((spider) => SELECTIONS[show](spider) && placeOf(spider) > after)
      .sort((a, b) => (placeOf(a) < placeOf(b) ? -1 : 1));
    const page = firstPageOf(wanted, limit, placeOf);
    return {
      ...page,
      data: await describeSpiders(page.data, workspace),
      counts,
    };
  },
);

const lastCheckSchema = z.object({
  checked_at: z.string(),
  version: z.int().describe("The spider's version that was checked."),
  offline: z.boolean().describe("Whether it judged by the records alone."),
  outdated: z.boolean().describe("Whether an edit, a repair, a later crawl or its age has made it lapse."),
  report: spiderHealthOutput,
});

async function lastCheckOf(standing: SpiderStanding, { runtime, store }: Workspace) {
  const check = tellingCheck(standing);
  const report = check && (await store.overview.checkReport(standing, check.kind));
  if (!check || !report) return null;
  return {
    checked_at: check.checkedAt,
    version: check.version,
    offline: check.kind === "records",
    outdated: whyOutdated(check, standing) !== undefined,
    report: JSON.parse(jsonWithoutServerPaths(report, runtime)) as SpiderHealth,
  };
}

export const readOverview = useCase(
  {
    input: z.object({ spider: storedSpiderInput, project: projectInput }),
    output: z.object({
      ...overviewShape,
      last_check: lastCheckSchema
        .nullable()
        .describe("From a job, a schedule or a command. It is kept until the next."),
    }),
  },
  async (runtime, { spider: name, project }) => {
    const workspace = await workspaceOf({ runtime, project });
    const judged = await judgeSpiders(workspace, { id: (await findStoredSpider(name, workspace)).id });
    const [overview] = await describeSpiders(judged, workspace);
    if (!judged[0] || !overview) throw new NotFoundError({ problem: `spider "${name}" has just been deleted` });
    return { ...overview, last_check: await lastCheckOf(judged[0].standing, workspace) };
  },
);
