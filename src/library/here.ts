// The runtime behind the functions that need no `open()`: one in the current folder, for as long as the call lasts.
import { tmpdir } from "node:os";
import { asFlag, openRuntime, type Runtime, type RuntimeOptions } from "../app/index.ts";

export interface DataOptions {
  /** A group of spiders. Default: `default`. */
  project?: string | undefined;
  /** Default: `DATA_DIR`, or `./data`. */
  dataDir?: string | undefined;
  /** `sqlite:///PATH` or `postgresql://…`. Default: `DATABASE_URL`, or `scrapai.db` in the data folder. */
  databaseUrl?: string | undefined;
}

export const DATA_OPTIONS = { project: true, dataDir: true, databaseUrl: true } as const;

type Place = Pick<RuntimeOptions, "dataDir" | "databaseUrl" | "plugins" | "mayLackEnvFile">;

/** These functions have always named these options as flags, and programs may compare a problem's `key`. */
const NAMED_AS_FLAGS = ["project", "url", "since", "search", "resetDeltafetch"];

/** A program's folder may have been deleted under it, which has never kept `extract` from working. */
function currentFolder(): string {
  try {
    return process.cwd();
  } catch {
    return tmpdir();
  }
}

function openHere({ dataDir, databaseUrl, plugins, mayLackEnvFile }: Place): Promise<Runtime> {
  return openRuntime({
    root: currentFolder(),
    env: process.env,
    rootIsCurrentFolder: true,
    mayBlock: true,
    optionName: (input) => (NAMED_AS_FLAGS.includes(input) ? asFlag(input) : input),
    dataDir,
    databaseUrl,
    plugins,
    mayLackEnvFile,
  });
}

export async function* streamHere<T>(place: Place, read: (runtime: Runtime) => AsyncIterable<T>): AsyncGenerator<T> {
  const runtime = await openHere(place);
  try {
    yield* read(runtime);
  } finally {
    await runtime.close();
  }
}

interface SharedRuntime {
  identity: unknown[];
  opening: Promise<Runtime>;
  users: number;
}

const inUse = new Set<SharedRuntime>();

function join(place: Place): SharedRuntime {
  const { DATA_DIR, DATABASE_URL } = process.env;
  const { dataDir = DATA_DIR, databaseUrl = DATABASE_URL, plugins = [] } = place;
  const identity = [currentFolder(), place.mayLackEnvFile, dataDir, databaseUrl, plugins.length, ...plugins];
  const isSame = (other: SharedRuntime) => other.identity.every((part, index) => part === identity[index]);
  const shared = [...inUse].find(isSame) ?? { identity, opening: openHere(place), users: 0 };
  shared.users++;
  inUse.add(shared);
  return shared;
}

/** Calls that overlap, on the same data, share a runtime, and so keep to each host's pace together. */
export async function runHere<T>(place: Place, work: (runtime: Runtime) => Promise<T>): Promise<T> {
  const shared = join(place);
  try {
    return await work(await shared.opening);
  } finally {
    if (--shared.users === 0) {
      inUse.delete(shared);
      await (await shared.opening).close();
    }
  }
}
