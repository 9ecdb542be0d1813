// What the thread of text-thread.ts runs.
import type { ItemValues } from "../../core/item.ts";
import { diffOf } from "../../core/item-diff.ts";

export const diffOfPair = ({ earlier, later }: Record<"earlier" | "later", ItemValues>) => diffOf(earlier, later);
