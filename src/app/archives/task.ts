// What one run of `extract-all` was asked to do. Only the same task may resume its output.
import { resolve } from "node:path";
import { z } from "zod";
import type { InputFile, Shard } from "../../archive/inputs.ts";
import type { Spider } from "../../spider/spider.ts";

export const taskSchema = z.object({
  shard: z.string(),
  /** The settings' fingerprint, and the plugins' names. */
  options: z.string(),
  files: z.array(z.tuple([z.string(), z.number(), z.number()])),
});

export type Task = z.output<typeof taskSchema>;

/** `files` are those of all the shards, since any of them may hold a revisit's original. */
export function taskOf(files: readonly InputFile[], { number, count }: Shard, spider: Spider, root: string): Task {
  return {
    shard: `${number}/${count}`,
    options: [spider.fingerprint, ...spider.plugins.map(({ name }) => name)].join(" "),
    files: files.map(({ path, size, modifiedAt }) => [resolve(root, path), size, modifiedAt]),
  };
}

function whichFileDiffers(earlier: Task["files"], now: Task["files"]): string | undefined {
  const left = new Map(earlier.map(([path, ...facts]) => [path, String(facts)]));
  for (const [path, ...facts] of now) {
    if (!left.has(path)) return `${path} was not among its inputs`;
    if (left.get(path) !== String(facts)) return `${path} has changed`;
    left.delete(path);
  }
  const [missing] = left.keys();
  if (missing !== undefined) return `${missing} is no longer among its inputs`;
  return now.some(([path], index) => path !== earlier[index]?.[0]) ? "its inputs were in another order" : undefined;
}

/** In words. Nothing if the two are the same. */
export function whatDiffers(earlier: Task, now: Task): string | undefined {
  if (earlier.shard !== now.shard) return `it was begun as shard ${earlier.shard}`;
  if (earlier.options !== now.options) return "it was begun with other options or plugins";
  return whichFileDiffers(earlier.files, now.files);
}
