import type { Command } from "commander";
import { crawlDemo, DEFAULT_DEMO_PORT, DEMO_SPIDER, serveDemo } from "../../app/index.ts";
import { inForeground } from "../foreground.ts";
import { type CommonFlags, jsonFlag, projectFlag, wholeNumber } from "../options.ts";
import { runtime } from "../runtime.ts";
import { summaryLines } from "../summary.ts";
import { print, printAside, report } from "../terminal.ts";
import { showList } from "./show.ts";

interface Flags extends CommonFlags {
  serve?: boolean;
  port: number;
}

const SHOWN_ITEMS = 3;

async function serve(flags: Flags): Promise<void> {
  const announce = (site: { url: string }) => {
    report(flags, site, ({ url }) => [url]);
    printAside("Serving the demo site until Ctrl-C.");
  };
  await serveDemo(runtime(), { port: flags.port }, { onProgress: announce });
}

async function run(flags: Flags): Promise<void> {
  if (flags.serve) return serve(flags);
  const { project } = flags;
  const summary = await inForeground({ logLevel: "info" }, (context) => crawlDemo(runtime(), { project }, context));
  report(flags, summary, summaryLines);
  if (flags.json) return;
  print("");
  await showList(DEMO_SPIDER, { project, limit: SHOWN_ITEMS });
  const command = process.env.npm_lifecycle_event === "start" ? "npm start --" : "scrapai";
  print("", `Read one whole with: ${command} show ${DEMO_SPIDER} 1${project ? ` --project ${project}` : ""}`);
}

export function addDemo(program: Command): void {
  program
    .command("demo")
    .description("crawl a small bundled site on loopback, and show the result")
    .option("--serve", "only serve the site, for trying spiders on it")
    .option("--port <port>", "the port for --serve; 0 picks a free one", wholeNumber(0), DEFAULT_DEMO_PORT)
    .addOption(projectFlag())
    .addOption(jsonFlag())
    .action(run);
}
