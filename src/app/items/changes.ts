import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { ItemChangeRecord } from "../../core/item.ts";
import { checked } from "../runtime/check.ts";
import { type InProject, workspaceOf } from "../runtime/workspace.ts";
import { findStoredSpider } from "../spiders/find-spider.ts";

export interface ChangeOptions extends InProject {
  /** Default: every spider of the project. */
  spider?: string | undefined;
  /** The `seq` of the last change that you have handled. Default: 0, from the beginning. */
  after?: number | undefined;
  /** Wait for more changes, until `signal` is aborted or the loop is left. */
  follow?: boolean | undefined;
  signal?: AbortSignal | undefined;
}

const POLL_MS = 300;

/** Each item that is new, changed or removed since `after`, once, in commit order. It is safe while crawls write. */
export async function* readChanges(options: ChangeOptions): AsyncGenerator<ItemChangeRecord> {
  const { spider: name, follow, signal } = options;
  let since = checked(z.int().min(0), options.after ?? 0, "after");
  const workspace = await workspaceOf(options);
  const spider = name === undefined ? undefined : await findStoredSpider(name, workspace);
  for (let from = since; !signal?.aborted; ) {
    const batch = await workspace.store.changesAfter(workspace.project, spider, since, from);
    yield* batch;
    from = batch.at(-1)?.seq ?? from;
    if (batch.length > 0) continue;
    if (!follow) return;
    since = from;
    await sleep(POLL_MS, undefined, { signal }).catch(() => {});
  }
}
