import { z } from "zod";
import { pagedSchema, pagingInputs, positionOf } from "../../runtime/paging.ts";
import { useCase } from "../../runtime/use-case.ts";
import { workspaceOf } from "../../runtime/workspace.ts";
import { findStoredSpider } from "../../spiders/find-spider.ts";
import { itemsInput, readMatching } from "../item-filter.ts";
import { chosenItemSchema, fieldsInput, withChosenFields } from "./chosen-fields.ts";
import { fillPage } from "./fill-page.ts";

export const filterInputs = itemsInput.pick({
  url: true,
  title: true,
  text: true,
  dedupe: true,
  skipRemoved: true,
  run: true,
}).shape;

const listInput = itemsInput.pick({ spider: true, project: true }).extend({
  ...filterInputs,
  order: z
    .enum(["newest", "oldest"])
    .default("newest")
    .describe("By when the items were first stored. With oldest, rows come in their listing's order."),
  fields: fieldsInput,
  ...pagingInputs,
});

/** A page of a spider's items. Paging gives each item once, whatever a crawl stores meanwhile. */
export const listItems = useCase(
  { input: listInput, output: pagedSchema(chosenItemSchema) },
  async (runtime, { spider: name, project, run, order, fields, limit, cursor, ...filters }, { signal }) => {
    const position = positionOf(cursor, z.tuple([z.literal(order), z.string(), z.int()]));
    const after = position && { scraped_at: position[1], id: position[2] };
    const workspace = await workspaceOf({ runtime, project });
    const spider = await findStoredSpider(name, workspace);
    const query = { ...filters, runId: run, oldestFirst: order === "oldest", after, limit: limit + 1 };
    const reading = { workspace, spider, signal, ifAborted: "reading the items was interrupted." };
    async function* found() {
      for await (const item of readMatching(query, reading))
        yield { entry: withChosenFields(item, fields), position: [order, item.scraped_at, item.id] };
    }
    return fillPage(found(), limit);
  },
);
