// An item with only the fields that its reader asks for.
import { z } from "zod";
import { callbackOf, type Item } from "../../../core/item.ts";
import { itemSchema } from "../../runtime/item-schemas.ts";
import { EXCERPT_CHARS, excerptOf, warningsOf } from "./derived-fields.ts";

const wholeItemSchema = itemSchema.omit({ snippet: true, html: true }).extend({
  markdown: z.string().nullable().describe("The content with its headings, lists, tables and links."),
  metadata: itemSchema.shape.metadata.describe(
    "An article's metadata and record, or a callback's or a row's fields, with the callback's name under _callback.",
  ),
  excerpt: z
    .string()
    .describe(`The first ${EXCERPT_CHARS} characters of the content, or else of the fields, on one line.`),
  warnings: z.array(z.string()).describe("A sentence for each sign that the item lacks a part of its page."),
});

/** Every item has its `id` and its `url`. */
export const chosenItemSchema = wholeItemSchema
  .partial()
  .required({ id: true, url: true })
  .meta({ id: "Item", description: "It has id, url and the fields that were asked for." });

export type ChosenItem = z.output<typeof chosenItemSchema>;

const fieldSchema = wholeItemSchema.keyof();
export type ItemField = z.output<typeof fieldSchema>;

/** These say again what the content and the metadata do. The Markdown would double the size of a reply. */
const DEFAULT_FIELDS = fieldSchema.exclude(["markdown", "excerpt", "warnings"]).options;

/** A query may repeat the parameter, or put commas between the names. */
const splitAtCommas = (given: readonly string[]) =>
  Array.isArray(given) ? given.flatMap((names) => (typeof names === "string" ? names.split(/, */) : names)) : given;

export const fieldsInput = z
  .preprocess(splitAtCommas, z.array(fieldSchema))
  .optional()
  .describe(
    "The fields to give beside id and url, such as title,markdown. Default: all but markdown, excerpt and warnings.",
  );

/** An article keeps its Markdown in its metadata. A callback's field of that name also stays among its others. */
function fieldOf(item: Item, field: ItemField): unknown {
  if (field === "excerpt") return excerptOf(item);
  if (field === "warnings") return warningsOf(item);
  if (field !== "markdown" && field !== "metadata") return item[field];
  const { markdown, ...others } = item.metadata;
  const hasMarkdown = typeof markdown === "string";
  if (field === "markdown") return hasMarkdown ? markdown : null;
  return hasMarkdown && callbackOf(item) === undefined ? others : item.metadata;
}

export function withChosenFields(item: Item, fields: readonly ItemField[] = DEFAULT_FIELDS): ChosenItem {
  const chosen: ChosenItem & Record<string, unknown> = { id: item.id, url: item.url };
  for (const field of fields) chosen[field as string] = fieldOf(item, field);
  return chosen;
}
