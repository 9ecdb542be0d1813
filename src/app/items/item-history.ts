import { isDeepStrictEqual } from "node:util";
import { diffArrays } from "diff";
import type { Json } from "../../core/article.ts";
import { fieldsOf, type ItemValues } from "../../core/item.ts";
import type { ItemVersion } from "../../store/store.ts";
import { type InProject, inOwnWorkspace } from "../runtime/workspace.ts";

export interface VersionWithDiff extends ItemVersion {
  /** Against the version before. A text gives the paragraphs, or in one without any the sentences, that differ. */
  diff: { field: string; removed: string[]; added: string[] }[];
}

/** These follow from the content. */
const DERIVED = ["markdown", "fingerprint", "provenance", "summary", "keywords"];
const MAX_EDITS = 2000;

function linesOf(value: Json | undefined): string[] {
  if (typeof value !== "string") return value === null || value === undefined ? [] : [JSON.stringify(value)];
  return value.split(value.includes("\n") ? /\n+/ : /(?<=[.!?])\s+/);
}

function diffOf(before: ItemValues, after: ItemValues): VersionWithDiff["diff"] {
  const [old, now] = [before, after].map((item) => new Map(Object.entries({ url: item.url, ...fieldsOf(item) }))) as [
    Map<string, Json>,
    Map<string, Json>,
  ];
  const changed = [...new Set([...old.keys(), ...now.keys()])].filter(
    (field) => !isDeepStrictEqual(old.get(field) ?? null, now.get(field) ?? null),
  );
  return (changed.includes("content") ? changed.filter((field) => !DERIVED.includes(field)) : changed).map((field) => {
    const [first, second] = [linesOf(old.get(field)), linesOf(now.get(field))];
    const parts = diffArrays(first, second, { maxEditLength: MAX_EDITS });
    const side = (key: "removed" | "added") => parts?.flatMap((part) => (part[key] ? part.value : []));
    return { field, removed: side("removed") ?? first, added: side("added") ?? second };
  });
}

export function itemHistory(itemId: number, options: InProject): Promise<VersionWithDiff[]> {
  return inOwnWorkspace(options, async ({ store }) =>
    (await store.itemVersions(itemId)).map((version, index, all) => ({
      ...version,
      diff: diffOf(all[index - 1]?.values ?? version.values, version.values),
    })),
  );
}
