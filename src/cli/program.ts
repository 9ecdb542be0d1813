// Runs one command line, and leaves its exit status in `process.exitCode`.
import { Command, CommanderError } from "commander";
import { VERSION } from "../app/index.ts";
import { reportFailure } from "./failure.ts";
import { addCommands } from "./help.ts";
import { closeRuntime, openRuntimeFor } from "./runtime.ts";

/** It is read from the arguments as they are, since a failure may come before they have been parsed. */
export const wantsJson = (args: string[]) =>
  /(?:^| )(?:--json|(?:extract|query) .*--format[ =]json)(?: |$)/.test(args.join(" "));

export async function runCommandLine(args: string[]): Promise<void> {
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
      const status = reportFailure(error, wantsJson(args));
      // A signal's status stands.
      process.exitCode ||= status;
    }
  }
}
