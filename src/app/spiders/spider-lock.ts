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
 * Takes the spider's lock and only then saves its definition, so that a crawl which is refused changes nothing.
 * @throws ScrapaiError `already_running`
 */
export async function lockAndSave(source: SpiderSource, workspace: Workspace): Promise<LockedSpider> {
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
    return { stored: (await saveSource(source, workspace)).spider, unlock };
  } catch (error) {
    await unlock();
    throw error;
  }
}
