import type { Command } from "commander";
import { liftPause, listPauses, type Pause } from "../../app/index.ts";
import { type CommonFlags, jsonFlag } from "../options.ts";
import { runtime } from "../runtime.ts";
import { minuteOf, report, table } from "../terminal.ts";

function pauseLines(pauses: Pause[]): string[] {
  if (pauses.length === 0) return ["No host is paused."];
  return table([["host", "until (UTC)"], ...pauses.map(({ host, until }) => [host, minuteOf(until)])]);
}

export function addPauses(program: Command): void {
  const pauses = program.command("pauses").description("list or lift the pauses that hosts have asked for");
  pauses
    .command("list", { isDefault: true })
    .description("list each paused host, and when its pause ends")
    .addOption(jsonFlag())
    .action(async (flags: CommonFlags) => report(flags, await listPauses(runtime(), {}), pauseLines));
  pauses
    .command("lift")
    .description("end a host's pause, for the commands that start from now on")
    .argument("<host>", "the host, or a URL on it")
    .addOption(jsonFlag())
    .action(async (given: string, flags: CommonFlags) =>
      report(flags, await liftPause(runtime(), { host: given }), ({ host }) => [`Lifted the pause of ${host}.`]),
    );
}
