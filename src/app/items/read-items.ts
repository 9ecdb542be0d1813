import { itemSchema } from "../runtime/item-schemas.ts";
import { stream } from "../runtime/use-case.ts";
import { workspaceOf } from "../runtime/workspace.ts";
import { findStoredSpider } from "../spiders/find-spider.ts";
import { itemsInput, queryFor, readMatching } from "./item-filter.ts";

/** A spider's items, newest first, in constant memory. It is safe while a crawl writes. */
export const readItems = stream(
  { input: itemsInput, output: itemSchema },
  async function* (runtime, { spider: name, project, ...filter }, { signal }) {
    const workspace = await workspaceOf({ runtime, project });
    const spider = await findStoredSpider(name, workspace);
    const query = await queryFor(spider, filter, workspace, signal);
    yield* readMatching(query, { workspace, spider, signal, ifAborted: "reading the items was interrupted." });
  },
);
