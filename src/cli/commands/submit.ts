import type { Command } from "commander";
import { createLog } from "../logging.ts";
import { type CommonFlags, jsonFlag, projectFlag, wholeNumber } from "../options.ts";
import { type PlanFlags, planOptions, withPlanFlags } from "../plan-flags.ts";
import { plural, printAside, report } from "../terminal.ts";
import { runLines } from "./crawl-status.ts";

const app = () => import("../../app/jobs/submit.ts");

async function run(spider: string, flags: PlanFlags & { shards?: number; wait?: boolean }): Promise<void> {
  const { shards, wait } = flags;
  const result = await (await app()).submit(
    spider,
    { ...planOptions(flags), shards, wait },
    createLog({ logLevel: "info" }),
  );
  report(flags, result, () =>
    wait
      ? runLines([result])
      : [
          `${result.resumed ? "Resumed" : "Submitted"} run ${result.run} of ${result.spider}, in ${plural(result.shards, "shard")}.`,
        ],
  );
  const failure =
    result.error ??
    (result.state === "failed"
      ? `no page could be fetched. "scrapai why ${result.spider} URL" tells more.`
      : undefined);
  if (failure) printAside(`error: ${failure}`);
  if (failure || result.stop_reason === "cancelled") process.exitCode = 1;
}

export function addSubmit(program: Command): void {
  withPlanFlags(program.command("submit").description("queue a crawl for the workers"))
    .option("--shards <workers>", "how many workers may share it (default: 1)", wholeNumber(1))
    .option("--wait", "wait for its end, and print its counts")
    .action(run);
  program
    .command("cancel")
    .description("stop a submitted crawl; submitting it again resumes it")
    .argument("<spider>", "the spider's name")
    .addOption(projectFlag())
    .addOption(jsonFlag())
    .action(async (spider: string, flags: CommonFlags) =>
      report(flags, await (await app()).cancel(spider, flags), (cancelled) => [
        `Cancelled run ${cancelled.run} of ${cancelled.spider}.`,
      ]),
    );
}
