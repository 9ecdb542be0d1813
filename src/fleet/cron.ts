// Checks when a schedule is to come due, as far as that can be done before the queue sees it.
import { ConfigError } from "../core/errors.ts";
import type { OptionName } from "../core/option-names.ts";

export interface Timetable {
  cron: string;
  timezone: string;
}

/** A sixth field, in front, gives the seconds. */
const FIELD_COUNTS = [5, 6];
/** Such as `@daily`. */
const NICKNAME = /^@\w+$/;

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

function checkTimezone(timeZone: string, key: string): string {
  try {
    return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  } catch {
    throw new ConfigError({ key, problem: `"${timeZone}" is not known`, fix: "Write it like Europe/Berlin." });
  }
}

/** Gives both in their usual spelling. @throws ConfigError */
export function checkTimetable({ cron, timezone }: Timetable, optionName: OptionName): Timetable {
  return { cron: checkCron(cron, optionName("cron")), timezone: checkTimezone(timezone, optionName("timezone")) };
}
