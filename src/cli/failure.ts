import { CommanderError } from "commander";
import { ConfigError, messageOf, ScrapaiError } from "../app/index.ts";
import { printAside, printJson } from "./terminal.ts";

const FAILED = 1;
const BAD_USAGE = 2;
const MAX_PROBLEMS_SHOWN = 30;

function codeFor(error: unknown): string {
  if (error instanceof CommanderError) return "usage";
  return error instanceof ScrapaiError ? error.code : "internal";
}

/** Prints an error without a stack trace, and returns the exit status. */
export function reportFailure(error: unknown, asJson: boolean): number {
  const code = codeFor(error);
  const message =
    code === "usage"
      ? messageOf(error)
          .replace(/^error: /, "")
          .replaceAll("\n", " ")
      : messageOf(error);
  if (asJson) {
    const { summary, problems } = error as { summary?: object; problems?: unknown };
    printJson({ ...summary, error: { code, message, problems } });
  } else if (code === "internal") {
    printAside(`error: ${message}`, "This is a fault in scrapai. SCRAPAI_DEBUG=1 shows where it happened.");
  } else {
    const lines = message.split("\n");
    const more = lines.length > MAX_PROBLEMS_SHOWN ? [`… and ${lines.length - MAX_PROBLEMS_SHOWN} more.`] : [];
    printAside(...lines.slice(0, MAX_PROBLEMS_SHOWN).map((line) => `error: ${line}`), ...more);
  }
  if (process.env.SCRAPAI_DEBUG) printAside(String((error as Error)?.stack));
  return error instanceof ConfigError || code === "usage" ? BAD_USAGE : FAILED;
}
