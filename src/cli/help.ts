// Every command, grouped by task as `scrapai --help` lists them. A new command joins one of these groups.
import type { Command } from "commander";
import { addAnalyze } from "./commands/analyze.ts";
import { addBoilerplate } from "./commands/boilerplate.ts";
import { addBrowser } from "./commands/browser.ts";
import { addChanges } from "./commands/changes.ts";
import { addCrawl } from "./commands/crawl.ts";
import { addCrawlAll } from "./commands/crawl-all.ts";
import { addCrawlStatus } from "./commands/crawl-status.ts";
import { addDb } from "./commands/db.ts";
import { addDemo } from "./commands/demo.ts";
import { addEval } from "./commands/eval.ts";
import { addExport } from "./commands/export.ts";
import { addExtract } from "./commands/extract.ts";
import { addExtractAll } from "./commands/extract-all.ts";
import { addHealth } from "./commands/health.ts";
import { addInspect } from "./commands/inspect.ts";
import { addLabel } from "./commands/label.ts";
import { addMcp } from "./commands/mcp.ts";
import { addNew } from "./commands/new.ts";
import { addPauses } from "./commands/pauses.ts";
import { addProjects } from "./commands/projects.ts";
import { addQueue } from "./commands/queue.ts";
import { addReextract } from "./commands/reextract.ts";
import { addRepair } from "./commands/repair.ts";
import { addExtractUrls, addTry } from "./commands/saved-page.ts";
import { addSchedule } from "./commands/schedule.ts";
import { addServe } from "./commands/serve.ts";
import { addSession } from "./commands/session.ts";
import { addSetup } from "./commands/setup.ts";
import { addShow } from "./commands/show.ts";
import { addSpiders } from "./commands/spiders.ts";
import { addSubmit } from "./commands/submit.ts";
import { addTrain } from "./commands/train.ts";
import { addWhy } from "./commands/why.ts";
import { addWorker } from "./commands/worker.ts";

interface CommandGroup {
  heading: string;
  commands: ((program: Command) => void)[];
}

/** The most common tasks come first. */
const GROUPS: CommandGroup[] = [
  { heading: "Crawl a site:", commands: [addNew, addCrawl, addShow, addExport, addDemo] },
  { heading: "Monitor many sites:", commands: [addCrawlAll, addChanges, addCrawlStatus, addPauses] },
  { heading: "Find and fix problems:", commands: [addWhy, addHealth, addRepair, addReextract, addBoilerplate] },
  { heading: "Work on one page:", commands: [addExtract, addInspect, addAnalyze, addTry, addExtractUrls, addBrowser] },
  { heading: "Read web archives:", commands: [addExtractAll] },
  { heading: "Manage spiders and logins:", commands: [addSpiders, addProjects, addQueue, addSession] },
  {
    heading: "Serve the web page and other programs, and crawl on a schedule:",
    commands: [addServe, addMcp, addSchedule],
  },
  { heading: "Crawl on many machines (needs PostgreSQL):", commands: [addWorker, addSubmit] },
  { heading: "Measure and train extraction:", commands: [addLabel, addEval, addTrain] },
  { heading: "Set up and maintain:", commands: [addSetup, addDb] },
];

const DESCRIPTION = `Crawls sites into a database as clean articles, from a small spider file.

Start with "scrapai demo", or with "scrapai new URL" for a site of your own.`;

const FOOTER = `
"scrapai COMMAND --help" lists a command's flags.
The manual starts at docs/README.md in scrapai's folder.`;

export function addCommands(program: Command): void {
  for (const { heading, commands } of GROUPS) {
    program.commandsGroup(heading);
    for (const add of commands) add(program);
  }
  // Commander adds `help` by itself, under a heading of its own. Asking for it here puts it in the last group.
  program.helpCommand(true);
  program.description(DESCRIPTION).addHelpText("after", FOOTER);
  // Names without their arguments leave room for the descriptions. Set last, so that no command inherits it.
  program.configureHelp({ subcommandTerm: (command) => command.name() });
}
