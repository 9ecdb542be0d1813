import type { Command } from "commander";
import type { Check } from "../../app/admin/setup.ts";
import { createLog } from "../logging.ts";
import { type CommonFlags, jsonFlag } from "../options.ts";
import { runtime } from "../runtime.ts";
import { report, table } from "../terminal.ts";

const app = () => import("../../app/admin/setup.ts");

function reportChecks(flags: CommonFlags, checks: Check[]): void {
  const ok = checks.every(({ status }) => status !== "failed");
  report(flags, { ok, checks }, () => table(checks.map(({ status, name, message }) => [status, name, message])));
  if (!ok) process.exitCode = 1;
}

export function addSetup(program: Command): void {
  program
    .command("setup")
    .description("create .env, the data folder and the database, and install a browser if there is none")
    .option("--skip-deps", "install nothing")
    .addOption(jsonFlag())
    .action(async (flags: CommonFlags & { skipDeps?: boolean }) =>
      reportChecks(flags, await (await app()).setUp(flags, createLog({ logLevel: "info" }))),
    );
  program
    .command("verify")
    .description("check the set-up, and create nothing")
    .addOption(jsonFlag())
    .action(async (flags: CommonFlags) => reportChecks(flags, await (await app()).verify(runtime())));
}
