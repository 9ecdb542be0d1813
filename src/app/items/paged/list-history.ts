import { z } from "zod";
import { projectInput } from "../../runtime/inputs.ts";
import { pagedSchema, pagingInputs, positionOf } from "../../runtime/paging.ts";
import { useCase } from "../../runtime/use-case.ts";
import { workspaceOf } from "../../runtime/workspace.ts";
import { fieldsInput } from "./chosen-fields.ts";
import { chosenVersion, chosenVersionSchema } from "./chosen-version.ts";
import { fillPage } from "./fill-page.ts";
import { spiderNamesIn } from "./spider-names.ts";

const historyInput = z.object({
  spider: z.string().optional().describe("A stored spider. Default: every spider of the project."),
  project: projectInput,
  change: chosenVersionSchema.shape.change.optional().describe("Only the changes of this kind."),
  fields: fieldsInput,
  ...pagingInputs,
});

const entrySchema = chosenVersionSchema.extend({ spider: z.string() }).meta({ id: "HistoryEntry" });

/** A page of all the items' versions, newest first. An item comes once for each time that it was new, changed or removed. */
export const listHistory = useCase(
  { input: historyInput, output: pagedSchema(entrySchema) },
  async (runtime, { spider, project, change, fields, limit, cursor }, { signal }) => {
    const beforeSeq = positionOf(cursor, z.int());
    const workspace = await workspaceOf({ runtime, project });
    const names = await spiderNamesIn(spider, workspace);
    const query = { spiderIds: new Set(names.keys()), change, beforeSeq, signal };
    async function* found() {
      for await (const { spiderId, item, earlier, ...version } of workspace.store.readHistory(query)) {
        const chosen = await chosenVersion({ item, version, earlier }, { runtime, fields, signal });
        yield { entry: { spider: names.get(spiderId) as string, ...chosen }, position: version.seq };
      }
    }
    return fillPage(found(), limit);
  },
);
