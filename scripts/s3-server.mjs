// The S3-compatible server that the upload is tested against: rclone, or s3rver where rclone cannot be had.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { npm, ROOT, say, succeeds } from "./steps.mjs";

const CACHE = join(ROOT, "node_modules/.cache");
const S3RVER = join(CACHE, "s3rver/node_modules/s3rver/bin/s3rver.js");

/** Older releases have no `serve s3`. */
function findRclone() {
  const servesS3 = (/** @type {string} */ command) =>
    String(spawnSync(command, ["serve", "s3", "--help"]).stdout).includes("--auth-key");
  return [join(CACHE, "rclone/bin/rclone"), "rclone"].find(servesS3);
}

export function installS3Server() {
  if (findRclone() || existsSync(S3RVER)) return;
  if (spawnSync("micromamba", ["--version"]).status === 0) {
    say("The tests need an S3 server. Installing rclone from conda-forge.");
    succeeds("micromamba", ["create", "-q", "-y", "-p", join(CACHE, "rclone"), "-c", "conda-forge", "rclone"]);
    if (findRclone()) return;
  }
  say("The tests need an S3 server. Installing s3rver.");
  npm(["install", "--prefix", join(CACHE, "s3rver"), "--no-audit", "--no-fund", "s3rver@3.7.1"]);
}

/** Serves one bucket from an empty folder. Both keys are `S3RVER`, the only ones that s3rver knows.
 * @param {string} folder @param {string} bucket @returns {string[]} */
export function s3ServerCommand(folder, bucket) {
  const rclone = findRclone();
  if (rclone)
    return [rclone, "serve", "s3", folder, "--addr", "127.0.0.1:0", "--auth-key", "S3RVER,S3RVER", "--config", ""];
  return [process.execPath, S3RVER, "-d", folder, "-a", "127.0.0.1", "-p", "0", "--configure-bucket", bucket];
}
