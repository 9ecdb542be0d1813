#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { codeOf } from "../core/errors.ts";
import { VERSION } from "../core/package-files.ts";
import { writeFailure } from "../export/write-file.ts";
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
import { addHealth } from "./commands/health.ts";
import { addInspect } from "./commands/inspect.ts";
import { addLabel } from "./commands/label.ts";
import { addNew } from "./commands/new.ts";
import { addPauses } from "./commands/pauses.ts";
import { addProjects } from "./commands/projects.ts";
import { addQueue } from "./commands/queue.ts";
import { addReextract } from "./commands/reextract.ts";
import { addRepair } from "./commands/repair.ts";
import { addExtractUrls, addTry } from "./commands/saved-page.ts";
import { addSchedule } from "./commands/schedule.ts";
import { addSession } from "./commands/session.ts";
import { addSetup } from "./commands/setup.ts";
import { addShow } from "./commands/show.ts";
import { addSpiders } from "./commands/spiders.ts";
import { addSubmit } from "./commands/submit.ts";
import { addTrain } from "./commands/train.ts";
import { addWhy } from "./commands/why.ts";
import { addWorker } from "./commands/worker.ts";
import { reportFailure } from "./failure.ts";
import { exitIfInterrupted } from "./interrupt.ts";
import { closeRuntime, openRuntimeFor } from "./runtime.ts";

const args = process.argv.slice(2);
const asJson = /(?:^| )(?:--json|(?:extract|query) .*--format[ =]json)(?: |$)/.test(args.join(" "));

// A reader such as `head` may stop early, which is no failure of ours.
process.stdout.on("error", (error) =>
  process.exit(codeOf(error) === "EPIPE" ? 0 : reportFailure(writeFailure("standard output", error), false)),
);
process.stderr.on("error", () => {});
// A file size limit should fail the write, as a full disk does. A package under Crawlee would make it fatal.
process.on("SIGXFSZ", () => {});
process.on("uncaughtException", (error) => process.exit(reportFailure(error, asJson)));

const program = new Command("scrapai")
  .description("Crawls sites into a database as clean articles, from a small spider file.")
  .version(VERSION)
  .exitOverride()
  .hook("preAction", (_program, command) => openRuntimeFor(command))
  .configureOutput({ outputError: () => {} });

for (const add of [
  addNew,
  addCrawl,
  addCrawlAll,
  addCrawlStatus,
  addPauses,
  addSubmit,
  addWorker,
  addSchedule,
  addShow,
  addExport,
  addChanges,
  addWhy,
  addHealth,
  addRepair,
  addReextract,
  addBoilerplate,
  addExtract,
  addInspect,
  addAnalyze,
  addTry,
  addExtractUrls,
  addSpiders,
  addProjects,
  addQueue,
  addEval,
  addLabel,
  addTrain,
  addSession,
  addBrowser,
  addDb,
  addSetup,
  addDemo,
])
  add(program);

try {
  await program.parseAsync(args, { from: "user" }).finally(closeRuntime);
} catch (error) {
  const printedHelp = error instanceof CommanderError && /^commander\.(?:help|version)/.test(error.code);
  if (printedHelp) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    const status = reportFailure(error, asJson);
    // A signal's status stands.
    process.exitCode ||= status;
  }
}
exitIfInterrupted();
