#!/usr/bin/env node
import { allowCompilerSettings, codeOf, writeFailure } from "../app/index.ts";
import { reportFailure } from "./failure.ts";
import { exitIfInterrupted } from "./interrupt.ts";
import { runCommandLine, wantsJson } from "./program.ts";

const args = process.argv.slice(2);

// A reader such as `head` may stop early, which is no failure of ours.
process.stdout.on("error", (error) =>
  process.exit(codeOf(error) === "EPIPE" ? 0 : reportFailure(writeFailure("standard output", error), false)),
);
process.stderr.on("error", () => {});
// A file size limit should fail the write, as a full disk does. A package under Crawlee would make it fatal.
process.on("SIGXFSZ", () => {});
process.on("uncaughtException", (error) => process.exit(reportFailure(error, wantsJson(args))));

allowCompilerSettings();
await runCommandLine(args);
exitIfInterrupted();
