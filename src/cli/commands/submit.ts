import type { Command } from "commander";
import { cancelCrawl, DEFAULT_SHARDS, type Submission, submitCrawl } from "../../app/index.ts";
import { createLog } from "../logging.ts";
import { type CommonFlags, jsonFlag, projectFlag, wholeNumber } from "../options.ts";
import { type PlanFlags, planInput, withPlanFlags } from "../plan-flags.ts";
import { runtime } from "../runtime.ts";
import { spiderArgument } from "../standard-input.ts";
import { plural, printAside, report } from "../terminal.ts";
import { runLines } from "./crawl-status.ts";

function submittedLines({ resumed, run, spider, shards }: Submission): string[] {
  return [`${resumed ? "Resumed" : "Submitted"} run ${run} of ${spider}, in ${plural(shards, "shard")}.`];
}

function failureOf({ error, state, spider }: Submission): string | undefined {
  if (error !== null) return error;
  return state === "failed" ? `no page could be fetched. "scrapai why ${spider} URL" tells more.` : undefined;
}

async function run(spider: string, flags: PlanFlags & { shards?: number; wait?: boolean }): Promise<void> {
  const { shards, wait } = flags;
  const input = { ...planInput(flags), spider: await spiderArgument(spider), shards, wait };
  const submission = await submitCrawl(runtime(), input, { log: createLog({ logLevel: "info" }) });
  report(flags, submission, () => (wait ? runLines([submission]) : submittedLines(submission)));
  const failure = failureOf(submission);
  if (failure) printAside(`error: ${failure}`);
  if (failure || submission.stop_reason === "cancelled") process.exitCode = 1;
}

export function addSubmit(program: Command): void {
  withPlanFlags(program.command("submit").description("queue a crawl for the workers"))
    .option("--shards <workers>", `how many workers may share it (default: ${DEFAULT_SHARDS})`, wholeNumber(1))
    .option("--wait", "wait for its end, and print its counts")
    .action(run);
  program
    .command("cancel")
    .description("stop a submitted crawl; submitting it again resumes it")
    .argument("<spider>", "the spider's name")
    .addOption(projectFlag())
    .addOption(jsonFlag())
    .action(async (spider: string, flags: CommonFlags) =>
      report(flags, await cancelCrawl(runtime(), { spider, project: flags.project }), (cancelled) => [
        `Cancelled run ${cancelled.run} of ${cancelled.spider}.`,
      ]),
    );
}
