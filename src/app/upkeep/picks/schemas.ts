import { z } from "zod";
import { PURPOSES } from "../../../authoring/picks/pick.ts";
import { MAX_SHOWN_ELEMENTS, MAX_SHOWN_ITEMS } from "../../../authoring/picks/terms.ts";
import { projectInput, storedSpiderInput } from "../../runtime/inputs.ts";
import { definitionSchema, placedProblemSchema } from "../../spiders/schemas.ts";

const MAX_SELECTOR_CHARS = 2000;

const purposeSchema = z.enum(PURPOSES);

const pickSchema = z
  .strictObject({
    purpose: purposeSchema,
    name: z
      .string()
      .max(MAX_SELECTOR_CHARS)
      .optional()
      .describe("A field: title, content, author, published_date or your own. For remove: the selector to replace."),
    element: z.int().min(0).optional().describe("The number of an element of the copy, to have a selector proposed."),
    selector: z.string().max(MAX_SELECTOR_CHARS).optional().describe("Or your own, in CSS or XPath."),
    drop: z.literal(true).optional().describe("Or take the selector out of the spider."),
  })
  .refine(
    ({ element, selector, drop }) => [element, selector, drop].filter((given) => given !== undefined).length === 1,
    "must have one of element, selector and drop",
  );

export const pickInput = z.object({
  spider: storedSpiderInput,
  project: projectInput,
  copy: z.string().describe("The id of a page's copy."),
  definition: definitionSchema.optional().describe("The draft so far, from the last answer. Absent: the stored one."),
  baseVersion: z
    .int()
    .min(1)
    .optional()
    .describe("The version that the draft began from. If there is a newer one, its changes are carried over to that."),
  fresh: z.boolean().default(false).describe("Fetch the other pages even if they are kept, as after a redesign."),
  pick: pickSchema.optional().describe("Absent: only try the selectors that there are."),
});

const findingSchema = z.object({
  matches: z.int(),
  missed: z.int().describe("The items to which it gives no value. A page without items counts as one."),
  repeated: z.int().describe("The items in which it matches several elements, where one is wanted."),
  text: z.string().nullable().describe("What a removal takes out."),
});

const selectorSchema = z
  .object({
    purpose: purposeSchema,
    name: z.string(),
    selector: z.string(),
    changed: z.boolean().describe("Whether it differs from the stored spider's."),
    elements: z.array(z.int()).describe(`What it matches on the copy, up to ${MAX_SHOWN_ELEMENTS}.`),
    findings: z.array(findingSchema).describe("One for each of `pages`."),
  })
  .meta({ id: "TriedSelector" });

const pageSchema = z
  .object({
    url: z.string(),
    message: z.string().nullable().describe("Why it gives no item, or why selectors were passed over."),
    item_count: z.int(),
    items: z
      .array(z.record(z.string(), z.string().nullable()))
      .describe(`The first ${MAX_SHOWN_ITEMS}, with each value as text. A long one has its middle cut out.`),
  })
  .meta({ id: "TriedPage" });

export const pickOutput = z
  .object({
    definition: definitionSchema.describe("The draft with the pick. Save it with `base_version`."),
    base_version: z.int(),
    changed: z.boolean().describe("Whether it differs from that version."),
    picked: z.object({ selector: z.string().nullable(), element: z.int().nullable() }).nullable(),
    callback: z.string().nullable().describe("What reads the copy's page. Null if the spider stores nothing of it."),
    fields: z.array(z.string()).describe("Those of the page's items, with or without a selector."),
    selectors: z.array(selectorSchema),
    pages: z.array(pageSchema).describe("The copy's page, and then others that the same callback reads."),
    unread: z.array(z.object({ url: z.string(), message: z.string() })).describe("Others that could not be fetched."),
    warnings: z.array(placedProblemSchema).describe("What else the draft changes, such as a field that is lost."),
  })
  .meta({ id: "PickTrial" });
