// One item, chosen by its id or by its place in a list.
import { z } from "zod";
import { ScrapaiError } from "../../core/errors.ts";
import { diffOf, type FieldDiff } from "../../core/item-diff.ts";
import { itemChangeSchema, itemSchema } from "../runtime/item-schemas.ts";
import { useCase } from "../runtime/use-case.ts";
import { itemsInput } from "./item-filter.ts";
import { readItems } from "./read-items.ts";

const oneItemInput = itemsInput.omit({ offset: true, limit: true }).extend({
  position: z.int().min(1).default(1).describe("Which of the matching items. The newest, or a search's best, is 1."),
});

const fieldDiffSchema = z.object({
  field: z.string(),
  removed: z.array(z.string()),
  added: z.array(z.string()),
}) satisfies z.ZodType<FieldDiff>;

export const versionSchema = z.object({
  seq: itemChangeSchema.shape.seq,
  change: itemChangeSchema.shape.change,
  at: z.string(),
  values: itemSchema
    .omit({ snippet: true, html: true })
    .partial({ id: true, scraped_at: true, removed_at: true, duplicate_of: true }),
  diff: z.array(fieldDiffSchema).describe("The paragraphs or sentences that differ from the version before."),
});

export type VersionWithDiff = z.output<typeof versionSchema>;

/** @throws ScrapaiError `no_such_item` */
export const getItem = useCase(
  { input: oneItemInput, output: itemSchema },
  async (runtime, { position, ...filter }, context) => {
    for await (const item of readItems(runtime, { ...filter, offset: position - 1, limit: 1 }, context)) return item;
    const { spider, id } = filter;
    const wanted = id === undefined ? `number ${position}` : `with id ${id}`;
    throw new ScrapaiError(
      "no_such_item",
      `${spider} has no item ${wanted}. "scrapai show ${spider}" lists the newest.`,
    );
  },
);

/** An item's versions, oldest first. @throws ScrapaiError `no_such_item` */
export const itemHistory = useCase(
  { input: oneItemInput.omit({ includeHtml: true }), output: z.array(versionSchema) },
  async (runtime, input, context) => {
    const { id } = await getItem(runtime, input, context);
    const store = await runtime.store();
    const versions = await store.itemVersions(id);
    return versions.map((version, index) => {
      const previous = versions[index - 1];
      return { ...version, diff: previous ? diffOf(previous.values, version.values) : [] };
    });
  },
);
