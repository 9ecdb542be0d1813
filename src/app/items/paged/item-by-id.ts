// One item, its kept page and its versions.
import { z } from "zod";
import { NotFoundError } from "../../../core/errors.ts";
import type { ItemVersion } from "../../../store/store.ts";
import { projectInput } from "../../runtime/inputs.ts";
import { pagedSchema, pagingInputs, positionOf } from "../../runtime/paging.ts";
import { useCase } from "../../runtime/use-case.ts";
import { type Workspace, workspaceOf } from "../../runtime/workspace.ts";
import { getItem, versionSchema } from "../one-item.ts";
import { TEXT_THREAD } from "../text-thread.ts";
import { chosenItemSchema, fieldsInput, withChosenFields } from "./chosen-fields.ts";
import { fillPage } from "./fill-page.ts";
import { spiderNamesIn } from "./spider-names.ts";

const oneItemInput = z.object({
  spider: z.string().optional().describe("A stored spider. Default: any of the project."),
  project: projectInput,
  id: z.int().min(1).describe("The item's id."),
});

/** @throws NotFoundError */
async function locate({ spider: name, id }: z.output<typeof oneItemInput>, workspace: Workspace) {
  const names = await spiderNamesIn(name, workspace);
  const found = await workspace.store.findItem(id);
  const spider = found && names.get(found.spiderId);
  if (found && spider !== undefined) return { item: found.item, spider };
  const owner = name === undefined ? `project "${workspace.project}"` : `spider "${name}"`;
  throw new NotFoundError({ problem: `${owner} has no item with id ${id}`, fix: "Take an id from its items." });
}

export const findItem = useCase(
  {
    input: oneItemInput.extend({ fields: fieldsInput }),
    output: z.object({ spider: z.string(), ...chosenItemSchema.shape }),
  },
  async (runtime, input) => {
    const { item, spider } = await locate(input, await workspaceOf({ runtime, project: input.project }));
    return { spider, ...withChosenFields(item, input.fields) };
  },
);

/** The page as the extractors saw it. @throws NotFoundError, also if the page was not kept */
export const getItemHtml = useCase(
  { input: oneItemInput, output: z.object({ html: z.string() }) },
  async (runtime, input, context) => {
    const { project, id } = input;
    const { spider } = await locate(input, await workspaceOf({ runtime, project }));
    const { html } = await getItem(runtime, { spider, project, id, includeHtml: true }, context);
    if (typeof html === "string") return { html };
    const problem = `the page of item ${id} was not kept, or has been pruned`;
    throw new NotFoundError({ problem, fix: "Fetch it again with KEEP_HTML on." });
  },
);

const chosenVersionSchema = versionSchema
  .omit({ values: true })
  .extend({
    item: chosenItemSchema.describe("The item with the values that this change gave it."),
  })
  .meta({ id: "ItemVersion" });

/** Each version with the one before it. */
async function* inPairs(newestFirst: AsyncIterable<ItemVersion>) {
  let later: ItemVersion | undefined;
  for await (const earlier of newestFirst) {
    if (later) yield { version: later, earlier };
    later = earlier;
  }
  if (later) yield { version: later, earlier: undefined };
}

/** A page of an item's versions, newest first. */
export const listItemVersions = useCase(
  { input: oneItemInput.extend({ fields: fieldsInput, ...pagingInputs }), output: pagedSchema(chosenVersionSchema) },
  async (runtime, input, { signal }) => {
    const beforeSeq = positionOf(input.cursor, z.int());
    const workspace = await workspaceOf({ runtime, project: input.project });
    const { item } = await locate(input, workspace);
    async function* found() {
      for await (const { version, earlier } of inPairs(workspace.store.readVersions(item.id, beforeSeq))) {
        const { seq, change, at, values } = version;
        const pair = earlier && { earlier: earlier.values, later: values };
        const diff = pair ? await runtime.use(TEXT_THREAD).call("diffOfPair", pair, signal) : [];
        const removal = change === "removed" ? { removed_at: at } : { removed_at: null, moved_to: null };
        const asItWas = withChosenFields({ ...item, ...values, ...removal }, input.fields);
        yield { entry: { seq, change, at, diff, item: asItWas }, position: seq };
      }
    }
    return fillPage(found(), input.limit);
  },
);
