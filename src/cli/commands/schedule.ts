import type { Command } from "commander";
import {
  DEFAULT_SHARDS,
  DEFAULT_TIMEZONE,
  listSchedules,
  type OutputOf,
  removeSchedule,
  scheduleSpider,
} from "../../app/index.ts";
import { createLog } from "../logging.ts";
import { type CommonFlags, jsonFlag, projectFlag, sinceFlag, wholeNumber } from "../options.ts";
import { runtime } from "../runtime.ts";
import { spiderArgument } from "../standard-input.ts";
import { minuteOf, report, table } from "../terminal.ts";

interface Flags extends CommonFlags {
  health?: boolean;
  shards?: number;
  since?: string;
  timezone?: string;
}

const withLog = () => ({ log: createLog({ logLevel: "info" }) });

type Schedule = OutputOf<typeof scheduleSpider>;

function lastLines({ spider, kind, last }: Schedule): string[] {
  if (!last) return [];
  const job = last.job ? ` Job ${last.job.id}: ${last.job.state}.` : "";
  return [`The ${kind} of ${spider} was last due at ${minuteOf(last.due_at)} UTC. ${last.message}${job}`];
}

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

async function add(spider: string, cron: string, flags: Flags): Promise<void> {
  const { project, health, shards, since, timezone } = flags;
  const input = { spider: await spiderArgument(spider), cron, project, health, shards, since, timezone };
  const added = await scheduleSpider(runtime(), input, withLog());
  report(flags, added, () => linesOf([added]));
}

async function list(flags: Flags): Promise<void> {
  const schedules = await listSchedules(runtime(), { project: flags.project }, withLog());
  report(flags, schedules, () => [...linesOf(schedules), ...schedules.flatMap(lastLines)]);
}

async function remove(spider: string, flags: Flags): Promise<void> {
  const removed = await removeSchedule(runtime(), { spider, project: flags.project, health: flags.health });
  report(flags, removed, ({ kind }) => [`Removed the ${kind} schedule of ${spider}.`]);
}

export function addSchedule(program: Command): void {
  const schedule = program
    .command("schedule")
    .description("have serve or the workers crawl or check a spider on a cron expression");
  const command = (name: string, description: string, project = projectFlag()) =>
    schedule.command(name).description(description).addOption(project).addOption(jsonFlag());
  command("add", "schedule a spider, or change its schedule")
    .argument("<spider>", "a stored name, a file's name in spiders/, or a path")
    .argument("<cron>", 'in quotes, like "0 6 * * *"')
    .option("--health", "check its health, instead of crawling it")
    .option("--shards <workers>", `how many workers may share each crawl (default: ${DEFAULT_SHARDS})`, wholeNumber(1))
    .option("--timezone <zone>", `such as Europe/Berlin (default: ${DEFAULT_TIMEZONE})`)
    .addOption(sinceFlag())
    .action(add);
  command("list", "list the schedules", projectFlag("only this project's")).action(list);
  command("remove", "remove a spider's schedule; a crawl that is under way goes on")
    .argument("<spider>", "the spider's name")
    .option("--health", "that of its health check")
    .action(remove);
}
