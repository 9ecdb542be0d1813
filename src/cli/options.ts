// Flags that several commands share, and the readers of their values.

import { type Command, InvalidArgumentError, Option } from "commander";
import { LOG_LEVELS, type LogLevel, MIN_CHUNK_CHARS, suggest } from "../app/index.ts";

export interface CommonFlags {
  json?: boolean;
  project?: string | undefined;
}

export interface LogFlags {
  logLevel: LogLevel;
  logFile?: string;
}

export interface FilterFlags {
  url?: string;
  title?: string;
  text?: string;
  search?: string;
}

export function wholeNumber(least: number): (value: string) => number {
  return (value) => {
    if (/^\s*\d{1,15}\s*$/.test(value) && Number(value) >= least) return Number(value);
    throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
  };
}

export function integer(value: string): number {
  if (/^\s*[+-]?\d{1,9}\s*$/.test(value)) return Number(value);
  throw new InvalidArgumentError("Give a whole number.");
}

export function decimal(value: string): number {
  if (/^\s*(?:\d+\.?\d*|\.\d+)\s*$/.test(value)) return Number(value);
  throw new InvalidArgumentError("Give a number, like 30 or 0.5.");
}

export function choice<Choice extends string>(choices: readonly Choice[]): (value: string) => Choice {
  return (value) => {
    const chosen = choices.find((known) => known === value.trim().toLowerCase());
    if (chosen === undefined) throw new InvalidArgumentError(suggest(value, choices));
    return chosen;
  };
}

export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export const jsonFlag = () => new Option("--json", "print the result, or the error, as JSON");
export const projectFlag = (description = 'the project (default: "default")') =>
  new Option("--project <name>", description);
export const proxyFlag = () => new Option("--proxy-type <type>", "a proxy's name in the environment, none or auto");
export const chunksFlag = () =>
  new Option("--chunks <size>", "cut each text into chunks of at most this many characters").argParser(
    wholeNumber(MIN_CHUNK_CHARS),
  );
export const sinceFlag = () =>
  new Option("--since <age>", "leave out what a feed, a sitemap or its URL dates earlier: 2d, or a date");
export const sessionFlag = () => new Option("--session <name>", "use this saved login");

export function withLogFlags(command: Command): Command {
  return command
    .option("--log-level <level>", LOG_LEVELS.join(", "), choice(LOG_LEVELS), "info")
    .option("--log-file <file>", "also append the log to this file");
}

export function withFilterFlags(command: Command): Command {
  return command
    .option("--url <text>", "only items whose URL holds this")
    .option("--title <text>", "only items whose title holds this")
    .option("-t, --text <text>", "only items whose title or content holds this")
    .option("--search <query>", 'only items with these words, best first; knows "a phrase", OR, -word and prefix*');
}
