#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { codeOf, VERSION, writeFailure } from "../app/index.ts";
import { reportFailure } from "./failure.ts";
import { addCommands } from "./help.ts";
import { exitIfInterrupted } from "./interrupt.ts";
import { closeRuntime, openRuntimeFor } from "./runtime.ts";

const args = process.argv.slice(2);
const asJson = /(?:^| )(?:--json|(?:extract|query) .*--format[ =]json)(?: |$)/.test(args.join(" "));

// A reader such as `head` may stop early, which is no failure of ours.
process.stdout.on("error", (error) =>
  process.exit(codeOf(error) === "EPIPE" ? 0 : reportFailure(writeFailure("standard output", error), false)),
);
process.stderr.on("error", () => {});
// A file size limit should fail the write, as a full disk does. A package under Crawlee would make it fatal.
process.on("SIGXFSZ", () => {});
process.on("uncaughtException", (error) => process.exit(reportFailure(error, asJson)));

const program = new Command("scrapai")
  .version(VERSION)
  .exitOverride()
  .hook("preAction", (_program, command) => openRuntimeFor(command))
  .configureOutput({ outputError: () => {} });

addCommands(program);

try {
  await program.parseAsync(args, { from: "user" }).finally(closeRuntime);
} catch (error) {
  const printedHelp = error instanceof CommanderError && /^commander\.(?:help|version)/.test(error.code);
  if (printedHelp) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    const status = reportFailure(error, asJson);
    // A signal's status stands.
    process.exitCode ||= status;
  }
}
exitIfInterrupted();
