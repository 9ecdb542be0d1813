// Installs what the tests need, builds, and runs them. Arguments go to Vitest.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { installPostgres } from "./postgres-server.mjs";
import { installS3Server } from "./s3-server.mjs";
import { buildIfStale, fail, install, installDebianPackage, ROOT, say, succeeds } from "./steps.mjs";

/** @returns {Promise<boolean>} */
async function hasBrowser() {
  const { findBrowser } = await import(pathToFileURL(join(ROOT, "dist/render/find-browser.js")).href);
  return findBrowser({ browserPath: process.env.SCRAPAI_BROWSER, env: process.env }).then(Boolean, () => false);
}

async function installBrowser() {
  if (await hasBrowser()) return;
  if (installDebianPackage("Chromium", "chromium") && (await hasBrowser())) return;
  say("The tests need Chromium. Downloading it into Playwright's cache.");
  succeeds(process.execPath, [join(ROOT, "node_modules/playwright-core/cli.js"), "install", "chromium"]);
  if (!(await hasBrowser()))
    fail("no browser could be installed. Install Chromium, or set SCRAPAI_BROWSER to its path.");
}

function installWget() {
  const hasWget = () => spawnSync("wget", ["--version"]).status === 0;
  if (hasWget() || (installDebianPackage("wget", "wget") && hasWget())) return;
  fail("the tests need wget, which could not be installed. Install it.");
}

install();
buildIfStale();
await installBrowser();
installWget();
installS3Server();
installPostgres();
const vitest = join(ROOT, "node_modules/vitest/vitest.mjs");
process.exit(
  spawnSync(process.execPath, [vitest, "run", ...process.argv.slice(2)], { cwd: ROOT, stdio: "inherit" }).status ?? 1,
);
