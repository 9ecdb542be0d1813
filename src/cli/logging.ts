import { appendFileSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { LOG_LEVELS, type Log, type LogLevel, messageOf, writeFailure } from "../app/index.ts";
import type { LogFlags } from "./options.ts";
import { oneLine, printAside, printable } from "./terminal.ts";

function append(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    appendFileSync(file, text);
  } catch (error) {
    throw writeFailure(file, error);
  }
}

/** For a process that runs unattended: one JSON object a line, on standard error. */
export function createJsonLog(logLevel: LogLevel): Log {
  return (level, message, about) => {
    if (LOG_LEVELS.indexOf(level) >= LOG_LEVELS.indexOf(logLevel))
      printAside(JSON.stringify({ time: new Date().toISOString(), level, ...about, message }));
  };
}

/** Logs to standard error, one line a message. `beforeLine` clears a progress line out of the way. */
export function createLog({ logLevel, logFile }: LogFlags, beforeLine = () => {}): Log {
  let file = logFile;
  if (file !== undefined) append(file, "");
  return (level, message) => {
    if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(logLevel)) return;
    const line = printable(oneLine(message));
    beforeLine();
    printAside(level === "info" ? line : `${level}: ${line}`);
    try {
      if (file !== undefined) append(file, `${new Date().toISOString()} ${level}: ${line}\n`);
    } catch (error) {
      // A log that cannot be written is no reason to end a crawl.
      file = undefined;
      printAside(`warning: ${messageOf(error)}`);
    }
  };
}
