// When a schedule comes due. BullMQ uses the same parser, so an expression means the same on both databases.
import { CronExpressionParser } from "cron-parser";
import { ConfigError, messageOf } from "../core/errors.ts";
import type { OptionName } from "../core/option-names.ts";

export interface Timetable {
  cron: string;
  timezone: string;
}

/** A sixth field, in front, gives the seconds. */
const FIELDS_WITH_SECONDS = 6;
const FIELD_COUNTS = [5, FIELDS_WITH_SECONDS];
/** Such as `@daily`. */
const NICKNAME = /^@\w+$/;
const RANDOM_VALUE = /\bH\b/;

/** The first time after `after`, in milliseconds since 1970. */
export function nextTime({ cron, timezone }: Timetable, after: number): number {
  return CronExpressionParser.parse(cron, { tz: timezone, currentDate: new Date(after) })
    .next()
    .getTime();
}

function problemOf(timetable: Timetable): string | undefined {
  try {
    nextTime(timetable, Date.now());
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** The cron parser would fill in missing fields from the left, and so take "0 6" for something else. */
function checkCron(cron: string, key: string): string {
  const fields = cron.trim().split(/\s+/);
  if (FIELD_COUNTS.includes(fields.length) || NICKNAME.test(cron.trim())) return fields.join(" ");
  throw new ConfigError({
    key,
    problem: `"${cron}" does not have five fields`,
    fix: 'Give them in quotes, like "0 6 * * *".',
  });
}

/** The parser draws a new number for `H` at each call, so a daily schedule could come due several times a day. */
function withValuesDrawn(cron: string): string {
  if (!RANDOM_VALUE.test(cron)) return cron;
  return CronExpressionParser.parse(cron).stringify(cron.split(" ").length === FIELDS_WITH_SECONDS);
}

function checkTimezone(timeZone: string, key: string): string {
  try {
    return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  } catch {
    throw new ConfigError({ key, problem: `"${timeZone}" is not known`, fix: "Write it like Europe/Berlin." });
  }
}

/** Gives both in their usual spelling. @throws ConfigError */
export function checkTimetable({ cron, timezone }: Timetable, optionName: OptionName): Timetable {
  const key = optionName("cron");
  const timetable = { cron: checkCron(cron, key), timezone: checkTimezone(timezone, optionName("timezone")) };
  const problem = problemOf(timetable);
  if (problem === undefined) return { ...timetable, cron: withValuesDrawn(timetable.cron) };
  const fix = 'Give five fields in quotes, like "0 6 * * *".';
  throw new ConfigError({ key, problem: `"${timetable.cron}": ${problem}`, fix });
}
