import type { Command } from "commander";
import { codeOf, ScrapaiError } from "../../core/errors.ts";
import { type CommonFlags, jsonFlag, projectFlag, wholeNumber } from "../options.ts";
import { runtime } from "../runtime.ts";
import { summaryLines } from "../summary.ts";
import { print, printAside, report } from "../terminal.ts";
import { inForeground } from "./crawl.ts";
import { showList } from "./show.ts";

interface Flags extends CommonFlags {
  serve?: boolean;
  port: number;
}

const SHOWN_ITEMS = 3;

async function serve(flags: Flags): Promise<void> {
  const { serveDemoSite } = await import("../../app/crawls/demo/site.ts");
  const { url } = await serveDemoSite(flags.port).catch((error) => {
    throw new ScrapaiError(
      "port_unavailable",
      `port ${flags.port} cannot be used (${codeOf(error)}). Choose another with --port.`,
    );
  });
  report(flags, { url }, () => [url]);
  printAside("Serving the demo site until Ctrl-C.");
}

async function run(flags: Flags): Promise<void> {
  if (flags.serve) return serve(flags);
  const { crawlDemo, DEMO_SPIDER } = await import("../../app/crawls/demo/demo.ts");
  const { project } = flags;
  report(
    flags,
    await inForeground({ logLevel: "info" }, (options) => crawlDemo({ ...options, project })),
    summaryLines,
  );
  if (flags.json) return;
  print("");
  await showList(DEMO_SPIDER, { runtime: runtime(), project, limit: SHOWN_ITEMS });
  const command = process.env.npm_lifecycle_event === "start" ? "npm start --" : "scrapai";
  print("", `Read one whole with: ${command} show ${DEMO_SPIDER} 1${project ? ` --project ${project}` : ""}`);
}

export function addDemo(program: Command): void {
  program
    .command("demo")
    .description("crawl a small bundled site on loopback, and show the result")
    .option("--serve", "only serve the site, for trying spiders on it")
    .option("--port <port>", "the port for --serve; 0 picks a free one", wholeNumber(0), 8321)
    .addOption(projectFlag())
    .addOption(jsonFlag())
    .action(run);
}
