// Reads `.env` as python-dotenv does, which is what users' files were written for.
//
// No library does that. dotenv and Node's `util.parseEnv` both cut a value at any `#`, and accept a quote that is never
// closed, so that a password is spoiled unnoticed. dotenv also reads the `\r` in "C:\reports" as a line break.
// dotenv-expand runs the commands in `$(…)`, which a password may hold by chance.
import { ConfigError } from "./errors.ts";

const NAME = String.raw`^[ \t]*(?:(?:export|set)[ \t]+)?(?<name>[\w.-]+)[ \t]*`;
const DOUBLE_QUOTED = String.raw`"(?<doubleQuoted>(?:[^"\\]|\\.)*)"`;
const SINGLE_QUOTED = "'(?<singleQuoted>[^']*)'";
const VALUE = String.raw`=[ \t]*(?:${DOUBLE_QUOTED}|${SINGLE_QUOTED}|(?<unquoted>.*))(?<afterValue>.*)`;
/** It also matches a name without `=`, so that `KEY: value` is refused and not ignored. */
const ASSIGNMENT = new RegExp(`${NAME}(?:${VALUE}|(?<withoutEquals>.*))$`, "gim");

/** `${NAME}` or `${NAME:-fallback}`. */
const REFERENCE = /\$\{(\w+)(?::-([^}]*))?\}/g;
/** Only these are escapes, so that a Windows path keeps its backslashes unless one stands before an n. */
const ESCAPE = /\\([n"\\])/g;
/** After a value without quotes, `#` starts a comment only beside a space. */
const COMMENT = /^#\s.*|\s#.*/;
const BLANK_OR_COMMENT = /^\s*(?:#.*)?$/;
const OPENING_QUOTE = /^["'“‘]/;

/** The groups of `ASSIGNMENT`. */
type Assignment = Partial<Record<string, string>>;

function isUnreadable({ unquoted = "", afterValue = "", withoutEquals = "" }: Assignment): boolean {
  const hasStrayQuote = OPENING_QUOTE.test(unquoted);
  const goesOnAfterQuote = !BLANK_OR_COMMENT.test(afterValue);
  return hasStrayQuote || goesOnAfterQuote || withoutEquals.trim() !== "";
}

/** The line may hold a password, so the error does not repeat it. */
function unreadableLine(file: string, name: string): ConfigError {
  const fix = `Write ${name}=VALUE, with straight quotes around the whole value or none.`;
  return new ConfigError({ file, key: name, problem: "its line cannot be read", fix });
}

function assignedValue(
  { singleQuoted, doubleQuoted, unquoted = "" }: Assignment,
  expand: (text: string) => string,
): string {
  if (singleQuoted !== undefined) return singleQuoted;
  if (doubleQuoted === undefined) return expand(unquoted.replace(COMMENT, "").trim());
  return expand(doubleQuoted.replace(ESCAPE, (_, sign: string) => (sign === "n" ? "\n" : sign)));
}

/**
 * Gives a lookup by a name in capitals, which the file may write in any case. A line that cannot be read fails only the
 * lookup of its own name. A reference in a value is filled in from `env`, or else from an earlier line.
 */
export function parseEnvFile(
  text: string,
  file: string,
  env: Readonly<Record<string, string | undefined>> = {},
): (name: string) => string | undefined {
  const values = new Map<string, string | ConfigError>();
  const earlierValue = (name: string) => {
    const value = values.get(name.toUpperCase());
    return typeof value === "string" ? value : undefined;
  };
  const expand = (value: string) =>
    value.replace(REFERENCE, (_, name: string, fallback = "") => env[name] || earlierValue(name) || fallback);
  for (const found of text.replace(/\r\n?/g, "\n").matchAll(ASSIGNMENT)) {
    const assignment: Assignment = found.groups ?? {};
    const { name = "" } = assignment;
    const value = isUnreadable(assignment) ? unreadableLine(file, name) : assignedValue(assignment, expand);
    values.set(name.toUpperCase(), value);
  }
  return (name) => {
    const value = values.get(name);
    if (value instanceof ConfigError) throw value;
    return value || undefined;
  };
}
