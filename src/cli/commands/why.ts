import type { Command } from "commander";
import { explainUrl } from "../../app/index.ts";
import { type CommonFlags, jsonFlag, projectFlag } from "../options.ts";
import { runtime } from "../runtime.ts";
import { spiderArgument } from "../standard-input.ts";
import { oneLine, report } from "../terminal.ts";

export function addWhy(program: Command): void {
  program
    .command("why")
    .description("tell what happened to a URL, and what would change that")
    .argument("<spider>", "a stored name, a file's name in spiders/, or a path")
    .argument("<url>", "the page")
    .addOption(projectFlag())
    .addOption(jsonFlag())
    .action(async (spider: string, address: string, flags: CommonFlags) => {
      const input = { spider: await spiderArgument(spider), url: address, project: flags.project };
      report(flags, await explainUrl(runtime(), input), ({ url, outcome, reason, lost_much, story, advice }) => [
        `${url}: ${outcome}${reason ? ` (${reason})` : ""}${lost_much ? ", but it lost much" : ""}`,
        ...story.map((sentence) => `  ${oneLine(sentence)}`),
        ...(advice ? [oneLine(advice)] : []),
      ]);
    });
}
