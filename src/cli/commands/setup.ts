import type { Command } from "commander";
import { type SetupReport, setUp, verifySetup } from "../../app/index.ts";
import { createLog } from "../logging.ts";
import { type CommonFlags, jsonFlag } from "../options.ts";
import { runtime } from "../runtime.ts";
import { report, table } from "../terminal.ts";

function reportChecks(flags: CommonFlags, result: SetupReport): void {
  report(flags, result, ({ checks }) => table(checks.map(({ status, name, message }) => [status, name, message])));
  if (!result.ok) process.exitCode = 1;
}

export function addSetup(program: Command): void {
  program
    .command("setup")
    .description("create .env, the data folder and the database, and install a browser if there is none")
    .option("--skip-deps", "install nothing")
    .addOption(jsonFlag())
    .action(async (flags: CommonFlags & { skipDeps?: boolean }) => {
      const log = createLog({ logLevel: "info" });
      reportChecks(flags, await setUp(runtime(), { skipDeps: flags.skipDeps }, { log }));
    });
  program
    .command("verify")
    .description("check the set-up, and create nothing")
    .addOption(jsonFlag())
    .action(async (flags: CommonFlags) => reportChecks(flags, await verifySetup(runtime(), {})));
}
