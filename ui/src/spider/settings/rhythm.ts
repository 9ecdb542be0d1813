// The plain choices of a schedule, and the cron expression that each stands for.

export interface Rhythm {
  every: "never" | "hour" | "day" | "week" | "custom";
  /** Such as "06:00". An hourly schedule takes only its minutes. */
  time: string;
  /** 0 is Sunday. */
  weekday: string;
  cron: string;
}

const DEFAULTS = { time: "06:00", weekday: "1", cron: "0 6 * * *" };
const PLAIN_CRON = /^([0-5]?\d) (\*|[01]?\d|2[0-3]) \* \* (\*|[0-6])$/;

export function rhythmOf(cron: string | undefined): Rhythm {
  if (cron === undefined) return { ...DEFAULTS, every: "never" };
  const [, minute, hour, weekday] = PLAIN_CRON.exec(cron) ?? [];
  const isHourlyOnOneDay = hour === "*" && weekday !== "*";
  if (!minute || !hour || !weekday || isHourlyOnOneDay) return { ...DEFAULTS, every: "custom", cron };
  const timeAt = (hours: string) => `${hours.padStart(2, "0")}:${minute.padStart(2, "0")}`;
  if (hour === "*") return { ...DEFAULTS, every: "hour", time: timeAt("6"), cron };
  if (weekday === "*") return { ...DEFAULTS, every: "day", time: timeAt(hour), cron };
  return { every: "week", time: timeAt(hour), weekday, cron };
}

export function cronOf({ every, time, weekday, cron }: Rhythm): string | undefined {
  const [hour, minute] = time.split(":").map(Number);
  const byChoice = {
    never: undefined,
    hour: `${minute} * * * *`,
    day: `${minute} ${hour} * * *`,
    week: `${minute} ${hour} * * ${weekday}`,
    custom: cron.trim(),
  };
  return byChoice[every];
}
