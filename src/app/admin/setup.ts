import { accessSync, constants, existsSync, statSync } from "node:fs";
import { messageOf } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { makeFolder, writeWholeFile } from "../../export/write-file.ts";
import { findBrowser, installBrowser } from "../../render/find-browser.ts";
import { configuredBucket } from "../runtime/bucket.ts";
import { browserPath } from "../runtime/machine.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { ENV_FILE } from "../runtime/variables.ts";
import { databaseRevision } from "./database.ts";

export interface Check {
  name: string;
  /** A warning is about something that only some spiders need. */
  status: "ok" | "warning" | "failed";
  message: string;
}

const ENV_TEMPLATE = `# scrapai's settings for this folder. A variable in the environment wins over its line here.
# DATA_DIR=./data
# DATABASE_URL=sqlite:///data/scrapai.db
# DATABASE_URL=postgresql://USER:PASSWORD@HOST/NAME
# SCRAPAI_BROWSER=/usr/bin/chromium

# A proxy named "datacenter", for PROXY_TYPE.
# DATACENTER_PROXY_URL=http://USER:PASSWORD@HOST:PORT

# With all four, a crawl without a limit uploads the day's JSONL.
# S3_ENDPOINT=
# S3_BUCKET=
# S3_ACCESS_KEY=
# S3_SECRET_KEY=
`;

function existing(path: string): string {
  if (!existsSync(path)) throw new Error(`${path} does not exist. Run "scrapai setup".`);
  try {
    accessSync(path, constants.W_OK);
  } catch {
    throw new Error(`${path} cannot be written. Check its permissions.`);
  }
  return path;
}

function envFileState(runtime: Runtime): string {
  const file = statSync(runtime.path(ENV_FILE), { throwIfNoEntry: false });
  if (!file?.isFile()) return "none; the defaults apply";
  if (process.platform !== "win32" && file.mode & 0o077)
    throw new Error(`other users can read it. Run "chmod 600 ${ENV_FILE}".`);
  return "readable by its owner alone";
}

async function databaseState(runtime: Runtime): Promise<string> {
  const address = runtime.databaseAddress;
  if (address.url === undefined) existing(address.path);
  const { database, revision } = await databaseRevision({ runtime });
  return `${database}, at ${revision}`;
}

const CHECKS: [name: string, ifNot: Check["status"], check: (runtime: Runtime) => string | Promise<string>][] = [
  ["data folder", "failed", (runtime) => existing(runtime.dataFolder)],
  ["database", "failed", databaseState],
  [ENV_FILE, "warning", envFileState],
  ["browser", "warning", (runtime) => findBrowser(browserPath(runtime))],
  ["S3", "warning", (runtime) => configuredBucket(runtime)?.name ?? "not set up"],
];

/** Creates nothing. */
export async function verify(runtime: Runtime): Promise<Check[]> {
  const checks: Check[] = [];
  for (const [name, ifNot, check] of CHECKS) {
    try {
      checks.push({ name, status: "ok", message: await check(runtime) });
    } catch (error) {
      checks.push({ name, status: ifNot, message: messageOf(error) });
    }
  }
  return checks;
}

/** Creates what is missing, and changes nothing that is there. */
export async function setUp(
  { runtime, skipDeps }: { runtime: Runtime; skipDeps?: boolean },
  log: Log,
): Promise<Check[]> {
  if (!existsSync(runtime.path(ENV_FILE)))
    await writeWholeFile(runtime.path(ENV_FILE), [ENV_TEMPLATE], { mode: 0o600 });
  await makeFolder(runtime.dataFolder);
  await databaseRevision({ runtime });
  if (!skipDeps && browserPath(runtime) === undefined && !(await findBrowser(undefined).catch(() => undefined))) {
    log("info", "Downloading Chromium into Playwright's cache.");
    installBrowser();
  }
  return verify(runtime);
}
