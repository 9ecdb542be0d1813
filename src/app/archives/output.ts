// What `extract-all` writes:
//
//   FILE            a line for each item
//   FILE.skipped    a line for each reply that gave none
//   FILE.progress/  until the work is done: what it was asked to do, its latest checkpoint, and a lock
import { createReadStream } from "node:fs";
import { rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { z } from "zod";
import { FIRST_POSITION, type Position } from "../../archive/entries.ts";
import { ConfigError, ScrapaiError } from "../../core/errors.ts";
import type { OptionName } from "../../core/option-names.ts";
import { GrowingFile, readJson, replaceJson, stillHolds } from "../../export/resumable-files.ts";
import { makeFolder, writeFailure } from "../../export/write-file.ts";
import { isBusy, takeLock } from "../../store/sqlite/file-lock.ts";
import { type Counts, countsSchema, noCounts } from "./summary.ts";
import { type Task, taskSchema, whatDiffers } from "./task.ts";

const SAVE_EVERY_MS = 1000;
const MAX_UNSAVED_CHARS = 4 * 1024 * 1024;
const SKIPPED_START_BYTES = 16 * 1024;

const markSchema = z.object({ size: z.int(), tail: z.string() });
const checkpointSchema = z.object({
  position: z.object({
    file: z.int(),
    warc: z.int(),
    place: z.object({ offset: z.int(), inMember: z.int() }),
    done: z.int(),
  }),
  items: markSchema,
  skipped: markSchema,
  counts: countsSchema,
});

type Checkpoint = z.output<typeof checkpointSchema>;

export const skippedPathOf = (items: string) => `${items}.skipped`;

function pathsOf(items: string) {
  const folder = `${items}.progress`;
  const inFolder = { task: join(folder, "task.json"), checkpoint: join(folder, "checkpoint.json") };
  return { items, skipped: skippedPathOf(items), folder, lock: join(folder, "lock"), ...inFolder };
}

type Paths = ReturnType<typeof pathsOf>;

export interface OutputTerms {
  task: Task;
  force: boolean;
  optionName: OptionName;
}

const statOf = (path: string) => stat(path).catch(() => undefined);

/** Our list of what gave no item is of no use once its output has been deleted. Any other file of that name is the user's. */
async function isForeign(skipped: string): Promise<boolean> {
  if (!(await statOf(skipped))) return false;
  const start = await text(createReadStream(skipped, { end: SKIPPED_START_BYTES })).catch(() => "");
  return !/^\{"url":.*?,"reason":"\w+","message":/.test(start);
}

function firstCheckpoint(): Checkpoint {
  const empty = { size: 0, tail: "" };
  return { position: FIRST_POSITION, items: empty, skipped: empty, counts: noCounts() };
}

function lock(paths: Paths): () => Promise<void> {
  try {
    return takeLock(paths.lock);
  } catch (error) {
    if (!isBusy(error)) throw writeFailure(paths.lock, error);
    throw new ScrapaiError("already_running", `${paths.items} is being written right now. Wait for that, or stop it.`);
  }
}

/** Where earlier work on the same task stopped. Nothing if there is none to keep. @throws ConfigError */
async function checkpointToResume(paths: Paths, { task, force, optionName }: OutputTerms) {
  const fix = `Name another output, or add ${optionName("force")} to start again and replace it.`;
  const refusal = (problem: string, file = paths.items) => new ConfigError({ file, problem, fix });
  const existing = await statOf(paths.items);
  if (existing && !existing.isFile())
    throw new ConfigError({ file: paths.items, problem: "it is not a plain file", fix: "Name a file." });
  if (force) return undefined;
  const checkpoint = checkpointSchema.safeParse(await readJson(paths.checkpoint)).data;
  if (!existing) {
    if (!checkpoint && (await isForeign(paths.skipped))) throw refusal("it exists already", paths.skipped);
    return undefined;
  }
  const earlier = taskSchema.safeParse(await readJson(paths.task)).data;
  if (!checkpoint || !earlier) throw refusal("it exists already");
  const difference = whatDiffers(earlier, task);
  if (difference) throw refusal(`it is unfinished, and cannot be resumed, since ${difference}`);
  for (const name of ["items", "skipped"] as const) {
    if (!(await stillHolds(paths[name], checkpoint[name])))
      throw refusal("it has been changed since the work was interrupted", paths[name]);
  }
  return checkpoint;
}

/** The checkpoint comes before the files, so that a file without one is never ours to cut. */
async function beginAfresh(paths: Paths, task: Task): Promise<Checkpoint> {
  const checkpoint = firstCheckpoint();
  await replaceJson(paths.checkpoint, checkpoint);
  await replaceJson(paths.task, task);
  return checkpoint;
}

export interface Output {
  readonly items: GrowingFile;
  readonly skipped: GrowingFile;
  readonly resumed: boolean;
  /** These two must always agree with the lines that have been added. */
  readonly counts: Counts;
  position: Position;
  /** Call it between entries. */
  saveIfDue(): Promise<void>;
}

export interface Written {
  counts: Counts;
  resumed: boolean;
  isFinished: boolean;
  skippedPath: string | null;
}

/** `work` returns whether it came to the end. If it throws, the last checkpoint stands. */
async function writeFrom(
  checkpoint: Checkpoint,
  paths: Paths,
  resumed: boolean,
  work: (output: Output) => Promise<boolean>,
): Promise<Written> {
  const items = await GrowingFile.open(paths.items, checkpoint.items.size);
  let skipped: GrowingFile | undefined;
  try {
    skipped = await GrowingFile.open(paths.skipped, checkpoint.skipped.size);
    const { counts, position } = checkpoint;
    const output: Output = { items, skipped, resumed, counts, position, saveIfDue };
    let savedAt = performance.now();
    async function save(): Promise<void> {
      const marks = { items: await items.save(), skipped: await output.skipped.save() };
      await replaceJson(paths.checkpoint, { position: output.position, ...marks, counts });
      savedAt = performance.now();
    }
    async function saveIfDue(): Promise<void> {
      if (performance.now() - savedAt > SAVE_EVERY_MS || items.unsaved > MAX_UNSAVED_CHARS) await save();
    }
    const isFinished = await work(output);
    await save();
    return {
      counts,
      resumed,
      isFinished,
      skippedPath: counts.without_item + counts.damaged > 0 ? paths.skipped : null,
    };
  } finally {
    await Promise.all([items.close(), skipped?.close()]);
  }
}

/** Has `work` write to the file, from where an earlier attempt stopped. @throws ConfigError rather than overwrite anything */
export async function withOutput(
  path: string,
  terms: OutputTerms,
  work: (output: Output) => Promise<boolean>,
): Promise<Written> {
  const paths = pathsOf(path);
  // A refusal must leave no folder behind, so the files are looked at before the lock is taken too.
  if (!(await statOf(paths.folder))) await checkpointToResume(paths, terms);
  await makeFolder(paths.folder);
  const unlock = lock(paths);
  try {
    const earlier = await checkpointToResume(paths, terms);
    const checkpoint = earlier ?? (await beginAfresh(paths, terms.task));
    const written = await writeFrom(checkpoint, paths, earlier !== undefined, work);
    if (!written.isFinished) return written;
    if (written.skippedPath === null) await rm(paths.skipped);
    await rm(paths.folder, { recursive: true, force: true });
    return written;
  } finally {
    await unlock();
  }
}
