import { spawnSync } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import { PageError } from "../core/errors.ts";

const COMMANDS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "chrome.exe"];

/** On these systems, installing a browser does not put it on PATH. */
const APPLICATIONS: Record<string, string[]> = {
  darwin: [
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  ],
  win32: [join(process.env.ProgramFiles ?? "", "Google", "Chrome", "Application", "chrome.exe")],
};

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
export async function findBrowser(configured: string | undefined): Promise<string> {
  const onPath = (command: string) =>
    (process.env.PATH ?? "")
      .split(delimiter)
      .filter(Boolean)
      .map((folder) => join(folder, command));
  if (configured) {
    const found = [configured, ...onPath(configured)].find(isProgram);
    if (found) return found;
    throw new PageError("no_browser", `SCRAPAI_BROWSER is "${configured}", which is not a browser. ${HOW_TO_INSTALL}`);
  }
  const installed = [...COMMANDS.flatMap(onPath), ...(APPLICATIONS[process.platform] ?? [])].find(isProgram);
  if (installed) return installed;
  const downloaded = (await import("playwright-core")).chromium.executablePath();
  if (isProgram(downloaded)) return downloaded;
  throw new PageError("no_browser", `rendering needs Chromium, and no browser was found. ${HOW_TO_INSTALL}`);
}

/** Downloads Playwright's Chromium, with its progress on standard error. `findBrowser` tells whether that worked. */
export function installBrowser(): void {
  const folder = dirname(createRequire(import.meta.url).resolve("playwright-core/package.json"));
  spawnSync(process.execPath, [join(folder, "cli.js"), "install", "--no-shell", "chromium"], {
    stdio: ["ignore", 2, 2],
  });
}
