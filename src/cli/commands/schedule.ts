import type { Command } from "commander";
import type { ScheduleOptions } from "../../app/jobs/schedules.ts";
import type { Schedule } from "../../fleet/jobs.ts";
import { createLog } from "../logging.ts";
import { type CommonFlags, jsonFlag, projectFlag, sinceFlag, wholeNumber } from "../options.ts";
import { minuteOf, report, table } from "../terminal.ts";

type Flags = CommonFlags & ScheduleOptions;

const app = () => import("../../app/jobs/schedules.ts");

function linesOf(schedules: Schedule[]): string[] {
  const rows = schedules.map(({ project, spider, kind, cron, timezone, shards, next }) => [
    project,
    spider,
    kind,
    cron,
    timezone,
    String(shards ?? ""),
    minuteOf(next),
  ]);
  return rows.length === 0
    ? ["Nothing is scheduled."]
    : table([["project", "spider", "job", "cron", "time zone", "shards", "next (UTC)"], ...rows]);
}

export function addSchedule(program: Command): void {
  const schedule = program
    .command("schedule")
    .description("have the workers crawl or check a spider on a cron expression");
  const command = (name: string, description: string, project = projectFlag()) =>
    schedule.command(name).description(description).addOption(project).addOption(jsonFlag());
  command("add", "schedule a spider, or change its schedule")
    .argument("<spider>", "a stored name, a file's name in spiders/, or a path")
    .argument("<cron>", 'in quotes, like "0 6 * * *"')
    .option("--health", "check its health, instead of crawling it")
    .option("--shards <workers>", "how many workers may share each crawl (default: 1)", wholeNumber(1))
    .option("--timezone <zone>", "such as Europe/Berlin (default: UTC)")
    .addOption(sinceFlag())
    .action(async (spider: string, cron: string, flags: Flags) =>
      report(flags, await (await app()).addSchedule(spider, cron, flags, createLog({ logLevel: "info" })), (added) =>
        linesOf([added]),
      ),
    );
  command("list", "list the schedules", projectFlag("only this project's")).action(async (flags: Flags) =>
    report(flags, await (await app()).listSchedules(flags), linesOf),
  );
  command("remove", "remove a spider's schedule; a crawl that is under way goes on")
    .argument("<spider>", "the spider's name")
    .option("--health", "that of its health check")
    .action(async (spider: string, flags: Flags) =>
      report(flags, await (await app()).removeSchedule(spider, flags), ({ kind }) => [
        `Removed the ${kind} schedule of ${spider}.`,
      ]),
    );
}
