// One item, its kept page and its versions.
import { z } from "zod";
import { NotFoundError } from "../../../core/errors.ts";
import type { ItemVersion } from "../../../store/store.ts";
import { projectInput } from "../../runtime/inputs.ts";
import { pagedSchema, pagingInputs, positionOf } from "../../runtime/paging.ts";
import { useCase } from "../../runtime/use-case.ts";
import { type Workspace, workspaceOf } from "../../runtime/workspace.ts";
import { getItem } from "../one-item.ts";
import { chosenItemSchema, fieldsInput, withChosenFields } from "./chosen-fields.ts";
import { chosenVersion, chosenVersionSchema } from "./chosen-version.ts";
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
        const reading = { runtime, fields: input.fields, signal };
        const entry = await chosenVersion({ item, version, earlier: earlier?.values }, reading);
        yield { entry, position: version.seq };
      }
    }
    return fillPage(found(), input.limit);
  },
);
