import { join } from "node:path";
import type { Command } from "commander";
import { type InputOf, inspectPage, PAGE_DEFAULTS, writeWholeFile } from "../../app/index.ts";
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
import { runtime } from "../runtime.ts";
import { report } from "../terminal.ts";

interface Flags extends CommonFlags, LogFlags, Omit<InputOf<typeof inspectPage>, "url"> {
  outputDir?: string;
  saveHtml: boolean;
}

async function run(address: string, flags: Flags): Promise<void> {
  const { project, spider, browser, screenshotScreens, session, proxyType } = flags;
  const input = {
    url: address,
    project,
    spider,
    browser,
    screenshot: flags.screenshot,
    screenshotScreens,
    session,
    proxyType,
  };
  const { url, status, title, rendered, html, png, analysis_folder } = await inspectPage(runtime(), input, {
    log: createLog(flags),
  });
  async function save(name: string, content: Uint8Array): Promise<string> {
    const file = join(flags.outputDir ?? analysis_folder, name);
    await writeWholeFile(file, [content]);
    return file;
  }
  const path = flags.saveHtml ? await save("page.html", html) : null;
  const screenshot = png && (await save("page.png", png));
  report(flags, { url, status, title, bytes: html.length, rendered, path, screenshot }, () => [
    `url: ${url}`,
    `title: ${title}`,
    `size: ${html.length} bytes`,
    ...(path ? [`saved: ${path}`] : []),
    ...(screenshot ? [`screenshot: ${screenshot}`] : []),
  ]);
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
    .option(
      "--screenshot-screens <count>",
      "how many screens the picture shows; 0 is all",
      wholeNumber(0),
      PAGE_DEFAULTS.screens,
    )
    .addOption(sessionFlag())
    .addOption(proxyFlag())
    .addOption(projectFlag())
    .addOption(jsonFlag());
  withLogFlags(command).action(run);
}
