// For `npm install -g git+…`, npm prepares its clone with an inner `npm install` that inherits `-g`. That one installs
// no compiler, and replaces the folder that the outer npm is filling with a link to the clone, which is then deleted.
import { cpSync, existsSync, lstatSync, mkdirSync, realpathSync, rmSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { build, npm, ROOT } from "./steps.mjs";

/** @returns {string | undefined} that link, if this is such a run */
export function globalLinkToHere() {
  const {
    _PACOTE_NO_PREPARE_: isGitClone,
    npm_config_global: isGlobal,
    npm_config_global_prefix: prefix,
  } = process.env;
  if (!isGitClone || isGlobal !== "true" || !prefix) return undefined;
  const places = [join(prefix, "lib/node_modules/scrapai"), join(prefix, "node_modules/scrapai")];
  return places.find(
    (path) => existsSync(path) && lstatSync(path).isSymbolicLink() && realpathSync(path) === realpathSync(ROOT),
  );
}

/** Gives the outer npm its folder back, with the dependencies that it had put there. @param {string} link */
export function buildForGlobalInstall(link) {
  unlinkSync(link);
  mkdirSync(link, { recursive: true });
  const [own, installed] = [join(ROOT, "node_modules"), join(link, "node_modules")];
  rmSync(own, { recursive: true, force: true, maxRetries: 5 });
  build();
  npm(["prune", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
  rmSync(installed, { recursive: true, force: true, maxRetries: 5 });
  cpSync(own, installed, { recursive: true, verbatimSymlinks: true });
}
