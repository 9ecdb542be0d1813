// The real pages of BENCH_PAGES.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

export function pagesFolder(): string {
  const folder = process.env.BENCH_PAGES;
  if (!folder) throw new Error("set BENCH_PAGES to a folder of .html or .html.gz files, such as a corpus's html/.");
  return folder;
}

/** The paths of a folder's pages, in the order of their names. */
export function pageFiles(folder = pagesFolder()): string[] {
  return readdirSync(folder)
    .filter((name) => /\.html(?:\.gz)?$/.test(name))
    .sort()
    .map((name) => join(folder, name));
}

/** Every nth page from the first, with the smallest n that gives no more than `most`. */
export function sampledFiles(most: number): string[] {
  const files = pageFiles();
  const step = Math.ceil(files.length / most);
  return files.filter((_, index) => index % step === 0);
}

export const bytesOf = (file: string) => (file.endsWith(".gz") ? gunzipSync(readFileSync(file)) : readFileSync(file));
