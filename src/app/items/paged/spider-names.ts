import type { Workspace } from "../../runtime/workspace.ts";
import { findStoredSpider } from "../../spiders/find-spider.ts";

/** The named spider, or else every one of the project, by id. @throws NotFoundError */
export async function spiderNamesIn(name: string | undefined, workspace: Workspace): Promise<Map<number, string>> {
  const { store, project } = workspace;
  const spiders = name === undefined ? await store.spiderNames(project) : [await findStoredSpider(name, workspace)];
  return new Map(spiders.map(({ id, name }) => [id, name]));
}
