import { z } from "zod";
import { projectInput } from "../../runtime/inputs.ts";
import { itemChangeSchema } from "../../runtime/item-schemas.ts";
import { pagedSchema, pagingInputs, positionOf } from "../../runtime/paging.ts";
import { useCase } from "../../runtime/use-case.ts";
import { workspaceOf } from "../../runtime/workspace.ts";
import { findStoredSpider } from "../../spiders/find-spider.ts";
import { chosenItemSchema, fieldsInput, withChosenFields } from "./chosen-fields.ts";
import { fillPage } from "./fill-page.ts";

const changesInput = z.object({
  spider: z.string().optional().describe("A stored spider. Default: every spider of the project."),
  project: projectInput,
  after: z.int().min(0).default(0).describe("The last_seq of your last reading. A cursor takes its place."),
  fields: fieldsInput,
  ...pagingInputs,
});

const changeSchema = itemChangeSchema
  .extend({ item: chosenItemSchema.describe("The item as it is now.") })
  .meta({ id: "Change" });

const changesSchema = pagedSchema(changeSchema).extend({
  last_seq: z.int().describe("Keep the last page's, and give it as after the next time."),
});

/**
 * A page of the items that are new, changed or removed since `after`, in commit order. The cursor remembers `after`,
 * so an item that the reader has not seen is called new on whichever page it comes.
 */
export const listChanges = useCase(
  { input: changesInput, output: changesSchema },
  async (runtime, { spider: name, project, after, fields, limit, cursor }, { signal }) => {
    const [since, start] = positionOf(cursor, z.tuple([z.int(), z.int()])) ?? [after, after];
    const workspace = await workspaceOf({ runtime, project });
    const spider = name === undefined ? undefined : await findStoredSpider(name, workspace);
    async function* found() {
      for (let from: number | undefined = start; from !== undefined; ) {
        signal.throwIfAborted();
        const batch = await workspace.store.changesAfter(workspace.project, spider, since, from);
        for (const { item, ...change } of batch)
          yield { entry: { ...change, item: withChosenFields(item, fields) }, position: [since, change.seq] };
        from = batch.at(-1)?.seq;
      }
    }
    const page = await fillPage(found(), limit);
    return { ...page, last_seq: page.data.at(-1)?.seq ?? start };
  },
);
