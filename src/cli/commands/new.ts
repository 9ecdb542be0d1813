import type { Command } from "commander";
import type { NewOptions, NewSpider } from "../../app/new/new.ts";
import { briefLines } from "../item-lines.ts";
import { createLog } from "../logging.ts";
import { type CommonFlags, jsonFlag, repeatable, wholeNumber } from "../options.ts";
import { parseSettings } from "../scrapy-args.ts";
import { oneLine, report, table } from "../terminal.ts";

function linesOf({ path, requests, choices, preview, warnings, next }: NewSpider, examples: string[]): string[] {
  const rows = choices.map(({ choice, confidence, basis }) => [
    `${Math.round(confidence * 100)}%`,
    oneLine(choice),
    oneLine(basis),
  ]);
  return [
    ...preview.flatMap((item, index) => [
      ...briefLines(
        item,
        index + 1,
        examples.map((example) => example.replace(/=.*/s, "").trim()),
      ),
      "",
    ]),
    ...table([["sure", "choice", "because"], ...rows]),
    ...warnings.map((warning) => `note: ${warning}`),
    "",
    `Wrote ${path} from ${requests} requests. Next: ${next}`,
  ];
}

export function addNew(program: Command): void {
  program
    .command("new")
    .description("write a spider file from a small sample of a site")
    .argument("<url>", "the site, a folder of it, or a page that shows the examples")
    .option("--name <name>", "the spider's name (default: after the host)")
    .option("-o, --output <file>", "a .yaml or .json file (default: spiders/NAME.yaml)")
    .option("--example <field=value>", "learn a field from a value that a page shows; may be repeated", repeatable)
    .option("--example-url <url>", "the page that shows it, if that is not the URL; may be repeated", repeatable)
    .option("--requests <count>", "how many to spend on the sample", wholeNumber(5), 60)
    .option("-s, --set <key=value>", "a setting for the sample and the spider; may be repeated", repeatable)
    .option("-f, --force", "replace the file if it exists")
    .addOption(jsonFlag())
    .action(async (url: string, flags: CommonFlags & NewOptions & { set?: string[] }) => {
      const { writeSpider } = await import("../../app/new/new.ts");
      report(
        flags,
        await writeSpider(
          url,
          { ...flags, settings: parseSettings(flags.set ?? [], "--set") },
          createLog({ logLevel: "info" }),
        ),
        (result) => linesOf(result, flags.example ?? []),
      );
    });
}
