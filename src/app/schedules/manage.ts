// Schedules as a server offers them: each is named by its stored spider and its kind, and they are listed by the page.
import { z } from "zod";
import type { Schedule } from "../../fleet/jobs.ts";
import { spiderNameInput } from "../jobs/kinds/terms.ts";
import { scheduleBook } from "../jobs/schedule-book.ts";
import {
  describeSchedules,
  removeSchedule,
  scheduledJobOutput,
  scheduleInputs,
  scheduleOutput,
  scheduleSpider,
} from "../jobs/schedules.ts";
import { projectInput } from "../runtime/inputs.ts";
import { firstPageOf, pagedSchema, pagingInputs, positionOf } from "../runtime/paging.ts";
import { useCase } from "../runtime/use-case.ts";
import { workspaceOf } from "../runtime/workspace.ts";
import { findStoredSpider } from "../spiders/find-spider.ts";

const oneScheduleInput = z.object({
  spider: spiderNameInput,
  kind: scheduledJobOutput.shape.kind.describe("The job that the schedule starts."),
  project: projectInput,
});

export const setSchedule = useCase(
  { input: oneScheduleInput.extend(scheduleInputs), output: scheduleOutput },
  (runtime, { kind, ...input }, context) => scheduleSpider(runtime, { ...input, health: kind === "health" }, context),
);

export const deleteSchedule = useCase(
  { input: oneScheduleInput, output: scheduledJobOutput.extend({ deleted: z.boolean() }) },
  async (runtime, { kind, ...input }, context) => {
    const removed = await removeSchedule(runtime, { ...input, health: kind === "health" }, context);
    return { ...removed, deleted: true };
  },
);

/** Unlike its next time, this stays the same while a list is being paged. */
const placeOf = ({ spider, kind }: Schedule) => `${spider} ${kind}`;

/** By the spider's name. */
export const pageOfSchedules = useCase(
  {
    input: z.object({
      project: projectInput,
      spider: z.string().optional().describe("Only this spider's."),
      ...pagingInputs,
    }),
    output: pagedSchema(scheduleOutput),
  },
  async (runtime, { project, spider, limit, cursor }) => {
    const after = positionOf(cursor, z.string()) ?? "";
    const workspace = await workspaceOf({ runtime, project });
    const name = spider === undefined ? undefined : (await findStoredSpider(spider, workspace)).name;
    const wanted = (await scheduleBook(workspace).list(workspace.project))
      .filter((schedule) => placeOf(schedule) > after && (name === undefined || schedule.spider === name))
      .sort((a, b) => (placeOf(a) < placeOf(b) ? -1 : 1));
    const page = firstPageOf(wanted, limit, placeOf);
    return { ...page, data: await describeSchedules(page.data, workspace) };
  },
);
