import type { Spider } from "../../spider/spider.ts";
import type { StoredSpider } from "../../store/store.ts";
import type { Workspace } from "../runtime/workspace.ts";
import type { SpiderSource } from "./find-spider.ts";
import { nameOf, saveSource } from "./save-source.ts";

export interface LockedSpider {
  stored: StoredSpider;
  /** Calling it again does nothing. */
  unlock(): Promise<void>;
}

/**
 * What a caller's run leaves behind, such as URLs to try again, is taken up by later runs. So the operator's spider that
 * a caller steers becomes the caller's.
 */
async function withRightsOf(
  toRun: Spider | undefined,
  stored: StoredSpider,
  { store }: Workspace,
): Promise<StoredSpider> {
  const { project, name, definition, version: baseVersion } = stored;
  if (!toRun?.caller || stored.caller) return stored;
  return (await store.saveSpider(project, name, definition, null, { caller: toRun.caller, baseVersion })).spider;
}

/**
 * Takes the spider's lock and only then saves its definition, so that a crawl which is refused changes nothing.
 * `toRun` is the spider as it was built for this crawl.
 * @throws ScrapaiError `already_running`
 */
export async function lockAndSave(source: SpiderSource, workspace: Workspace, toRun?: Spider): Promise<LockedSpider> {
  const { store, project } = workspace;
  const known = source.stored ?? (await store.findSpider(project, nameOf(source)));
  // A spider has no lock until it is stored.
  const release = await store.lockSpider(known ?? (await saveSource(source, workspace)).spider);
  let released: Promise<void> | undefined;
  const unlock = () => {
    released ??= release();
    return released;
  };
  try {
    const saved = await saveSource(source, workspace);
    return { stored: await withRightsOf(toRun, saved.spider, workspace), unlock };
  } catch (error) {
    await unlock();
    throw error;
  }
}
