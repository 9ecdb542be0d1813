import type { Command } from "commander";
import { type CommonFlags, jsonFlag } from "../options.ts";
import { minuteOf, report, table } from "../terminal.ts";

const app = () => import("../../app/crawls/pauses.ts");

export function addPauses(program: Command): void {
  const pauses = program.command("pauses").description("list or lift the pauses that hosts have asked for");
  pauses
    .command("list", { isDefault: true })
    .description("list each paused host, and when its pause ends")
    .addOption(jsonFlag())
    .action(async (flags: CommonFlags) =>
      report(flags, await (await app()).listPauses(flags), (all) =>
        all.length === 0
          ? ["No host is paused."]
          : table([["host", "until (UTC)"], ...all.map(({ host, until }) => [host, minuteOf(until)])]),
      ),
    );
  pauses
    .command("lift")
    .description("end a host's pause, for the commands that start from now on")
    .argument("<host>", "the host, or a URL on it")
    .addOption(jsonFlag())
    .action(async (given: string, flags: CommonFlags) =>
      report(flags, await (await app()).liftPause(given, flags), ({ host }) => [`Lifted the pause of ${host}.`]),
    );
}
