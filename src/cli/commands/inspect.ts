import type { Command } from "commander";
import type { Inspection, InspectOptions } from "../../app/pages/inspect.ts";
import { createLog } from "../logging.ts";
import {
  type CommonFlags,
  jsonFlag,
  type LogFlags,
  projectFlag,
  proxyFlag,
  sessionFlag,
  wholeNumber,
  withLogFlags,
} from "../options.ts";
import { report } from "../terminal.ts";

function linesOf({ url, title, bytes, path, screenshot }: Inspection): string[] {
  return [
    `url: ${url}`,
    `title: ${title}`,
    `size: ${bytes} bytes`,
    ...(path ? [`saved: ${path}`] : []),
    ...(screenshot ? [`screenshot: ${screenshot}`] : []),
  ];
}

export function addInspect(program: Command): void {
  const command = program
    .command("inspect")
    .description("save a page as the crawler sees it, for analyze")
    .argument("<url>", "the page")
    .option("--spider <name>", "save into this spider's analysis folder")
    .option("--output-dir <folder>", "save into this folder")
    .option("--no-save-html", "save no page.html")
    .option("--browser", "render the page first")
    .option("--screenshot", "render the page, and save page.png")
    .option("--screenshot-screens <count>", "how many screens the picture shows; 0 is all", wholeNumber(0), 2)
    .addOption(sessionFlag())
    .addOption(proxyFlag())
    .addOption(projectFlag())
    .addOption(jsonFlag());
  withLogFlags(command).action(async (url: string, flags: InspectOptions & CommonFlags & LogFlags) => {
    const { inspect } = await import("../../app/pages/inspect.ts");
    report(flags, await inspect(url, flags, createLog(flags)), linesOf);
  });
}
