// A version of an item, with its diff and only the fields that its reader asks for.
import type { z } from "zod";
import type { Item, ItemValues } from "../../../core/item.ts";
import type { ItemVersion } from "../../../store/store.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { versionSchema } from "../one-item.ts";
import { TEXT_THREAD } from "../text-thread.ts";
import { chosenItemSchema, type ItemField, withChosenFields } from "./chosen-fields.ts";

export const chosenVersionSchema = versionSchema
  .omit({ values: true })
  .extend({
    item: chosenItemSchema.describe("The item with the values that this change gave it."),
  })
  .meta({ id: "ItemVersion" });

export async function chosenVersion(
  { item, version, earlier }: { item: Item; version: ItemVersion; earlier: ItemValues | undefined },
  { runtime, fields, signal }: { runtime: Runtime; fields: ItemField[] | undefined; signal: AbortSignal },
): Promise<z.output<typeof chosenVersionSchema>> {
  const { seq, change, at, values } = version;
  const diff = earlier ? await runtime.use(TEXT_THREAD).call("diffOfPair", { earlier, later: values }, signal) : [];
  const removal = change === "removed" ? { removed_at: at } : { removed_at: null, moved_to: null };
  return { seq, change, at, diff, item: withChosenFields({ ...item, ...values, ...removal }, fields) };
}
