import { accessSync, constants, existsSync, statSync } from "node:fs";
import { z } from "zod";
import { messageOf } from "../../core/errors.ts";
import { findBrowser } from "../../render/find-browser.ts";
import { configuredBucket } from "../runtime/bucket.ts";
import { browserSetup } from "../runtime/machine.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { useCase } from "../runtime/use-case.ts";
import { ENV_FILE } from "../runtime/variables.ts";
import { databaseRevision } from "./database.ts";

const GROUP_AND_OTHERS = 0o077;

export const setupReportSchema = z.object({
  ok: z.boolean().describe("Whether no check failed."),
  checks: z.array(
    z.object({
      name: z.string(),
      status: z.enum(["ok", "warning", "failed"]).describe("A warning is about something that only some spiders need."),
      message: z.string(),
    }),
  ),
});

export type SetupReport = z.output<typeof setupReportSchema>;

interface SetupCheck {
  name: string;
  statusOnError: "warning" | "failed";
  /** Describes what it found, or throws an error that says what to do. */
  inspect(runtime: Runtime): string | Promise<string>;
}

function checkWritable(path: string): string {
  if (!existsSync(path)) throw new Error(`${path} does not exist. Run "scrapai setup".`);
  try {
    accessSync(path, constants.W_OK);
  } catch {
    throw new Error(`${path} cannot be written. Check its permissions.`);
  }
  return path;
}

function envFileState(runtime: Runtime): string {
  const path = runtime.path(ENV_FILE);
  const file = statSync(path, { throwIfNoEntry: false });
  if (!file?.isFile()) return "none; the defaults apply";
  const isOpenToOthers = process.platform !== "win32" && (file.mode & GROUP_AND_OTHERS) !== 0;
  if (isOpenToOthers) throw new Error(`other users can read it. Run "chmod 600 ${path}".`);
  return "readable by its owner alone";
}

async function databaseState(runtime: Runtime): Promise<string> {
  const address = runtime.databaseAddress;
  // Opening a SQLite file that is missing would create it.
  if (address.url === undefined) checkWritable(address.path);
  const { database, revision } = await databaseRevision(runtime, {});
  return `${database}, at ${revision}`;
}

const CHECKS: SetupCheck[] = [
  { name: "data folder", statusOnError: "failed", inspect: (runtime) => checkWritable(runtime.dataFolder) },
  { name: "database", statusOnError: "failed", inspect: databaseState },
  { name: ENV_FILE, statusOnError: "warning", inspect: envFileState },
  { name: "browser", statusOnError: "warning", inspect: (runtime) => findBrowser(browserSetup(runtime)) },
  { name: "S3", statusOnError: "warning", inspect: (runtime) => configuredBucket(runtime)?.name ?? "not set up" },
];

/** Creates nothing. */
export const verifySetup = useCase({ input: z.object({}), output: setupReportSchema }, async (runtime) => {
  const checks: SetupReport["checks"] = [];
  for (const { name, statusOnError, inspect } of CHECKS) {
    try {
      checks.push({ name, status: "ok", message: await inspect(runtime) });
    } catch (error) {
      checks.push({ name, status: statusOnError, message: messageOf(error) });
    }
  }
  return { ok: checks.every(({ status }) => status !== "failed"), checks };
});
