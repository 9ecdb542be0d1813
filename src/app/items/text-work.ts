// What the thread of text-thread.ts runs.
import type { ItemValues } from "../../core/item.ts";
import { diffOf } from "../../core/item-diff.ts";
import type { FeedDocument } from "../../export/atom/document.ts";
import type { GroupToEncode } from "../../export/parquet-group.ts";

export const diffOfPair = ({ earlier, later }: Record<"earlier" | "later", ItemValues>) => diffOf(earlier, later);

export const atomDocument = async (document: FeedDocument) =>
  (await import("../../export/atom/document.ts")).atomDocument(document);

export const encodeGroup = async (group: GroupToEncode) =>
  (await import("../../export/parquet-group.ts")).encodeGroup(group);
