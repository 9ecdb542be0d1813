import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { run } from "../generators/tools.ts";
import type { Manual } from "./manuals.ts";

const INDEX_PAGE = /(?:^|\/)(?:genindex.*|py-modindex|search|bookindex|theindex|doc-index|api-index.*|ix\d+)\.html$/;

export function manualsFolder(): string {
  if (process.env.BENCH_MANUALS) return process.env.BENCH_MANUALS;
  throw new Error("set BENCH_MANUALS to a folder for the manuals, which are downloaded from Debian.");
}

/** Returns the site's root. The package is downloaded and unpacked on first use, not installed. */
export function unpacked({ name, folder }: Manual): string {
  const target = join(manualsFolder(), "packages", name);
  if (!existsSync(target)) {
    const downloads = join(manualsFolder(), "download");
    mkdirSync(downloads, { recursive: true });
    mkdirSync(join(manualsFolder(), "packages"), { recursive: true });
    run("apt-get", ["download", name], { cwd: downloads });
    for (const file of readdirSync(downloads)) run("dpkg", ["--extract", join(downloads, file), target]);
    rmSync(downloads, { recursive: true });
  }
  return join(target, "usr/share", folder);
}

/** From the site's root, without its indexes and the pages that the manual skips. */
export function pathsOf(manual: Manual): string[] {
  const root = unpacked(manual);
  return readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.html?$/.test(entry.name))
    .map((entry) => relative(root, join(entry.parentPath, entry.name)))
    .filter((path) => !INDEX_PAGE.test(path) && !manual.skip?.test(path))
    .sort();
}
