import { spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants, statSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { PageError } from "../core/errors.ts";
import type { Log } from "../core/log.ts";

const COMMANDS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "chrome.exe"];

/** What the machine says about its browser. */
export interface BrowserSetup {
  /** `SCRAPAI_BROWSER`: a path, or the name of a program on `PATH`. */
  browserPath: string | undefined;
  /** For `PATH`, `DISPLAY` and the like. */
  env: Readonly<Record<string, string | undefined>>;
  /** Callers read the messages, which must then name no path. */
  hidesPaths?: boolean;
}

/** On these systems, installing a browser does not put it on PATH. */
function applicationPaths({ ProgramFiles = "" }: BrowserSetup["env"]): string[] {
  if (process.platform === "win32") return [join(ProgramFiles, "Google", "Chrome", "Application", "chrome.exe")];
  if (process.platform !== "darwin") return [];
  return [
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  ];
}

export const HOW_TO_INSTALL =
  "Install one with `apt-get install chromium` or `npx playwright-core install chromium`, or set SCRAPAI_BROWSER to the path of Chrome or Chromium.";

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/**
 * The path of a Chromium: the configured one, one on PATH, or one that Playwright has downloaded.
 * @throws PageError that says how to install one
 */
export async function findBrowser({ browserPath: configured, env, hidesPaths }: BrowserSetup): Promise<string> {
  const onPath = (command: string) =>
    (env.PATH ?? "")
      .split(delimiter)
      .filter(Boolean)
      .map((folder) => join(folder, command));
  if (configured) {
    const found = (basename(configured) === configured ? onPath(configured) : [configured]).find(isProgram);
    if (found) return found;
    const subject = hidesPaths ? "the server's SCRAPAI_BROWSER" : `SCRAPAI_BROWSER is "${configured}", which`;
    throw new PageError("no_browser", `${subject} is not a browser. ${HOW_TO_INSTALL}`);
  }
  const installed = [...COMMANDS.flatMap(onPath), ...applicationPaths(env)].find(isProgram);
  if (installed) return installed;
  const downloaded = (await import("playwright-core")).chromium.executablePath();
  if (isProgram(downloaded)) return downloaded;
  throw new PageError("no_browser", `rendering needs Chromium, and no browser was found. ${HOW_TO_INSTALL}`);
}

/** Downloads Playwright's Chromium, and logs its progress. `findBrowser` tells whether that worked. */
export async function downloadBrowser({ env }: BrowserSetup, { signal, log }: { signal: AbortSignal; log: Log }) {
  const folder = dirname(createRequire(import.meta.url).resolve("playwright-core/package.json"));
  const args = [join(folder, "cli.js"), "install", "--no-shell", "chromium"];
  const installer = spawn(process.execPath, args, { env, signal, stdio: ["ignore", "pipe", "pipe"] });
  for (const input of [installer.stdout, installer.stderr])
    createInterface({ input }).on("line", (line) => log("info", line));
  await once(installer, "close");
}
