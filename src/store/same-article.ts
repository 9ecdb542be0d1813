import type { ItemValues } from "../core/item.ts";
import { eachShingle } from "../core/word-hashes.ts";

/** A print or AMP copy may have a few lines more or less. */
const MIN_CONTAINED_SHARE = 0.85;
const MIN_LENGTH_RATIO = 0.6;

type Text = Pick<ItemValues, "title" | "content">;

function shinglesOf(text: string | null): Set<number> {
  const shingles = new Set<number>();
  eachShingle(text ?? "", (shingle) => void shingles.add(shingle));
  return shingles;
}

function titlesAgree(first: Text, second: Text): boolean {
  const [shorter = "", longer = ""] = [first, second]
    .map(
      ({ title }) =>
        ` ${(title ?? "")
          .toLowerCase()
          .match(/[\p{L}\p{N}]+/gu)
          ?.join(" ")} `,
    )
    .sort((a, b) => a.length - b.length);
  return longer.includes(shorter);
}

/** Notices from one template can share most of their text, so the titles must agree too. */
export function isSameArticle(first: Text, second: Text): boolean {
  if (!titlesAgree(first, second)) return false;
  const [smaller, larger] = [shinglesOf(first.content), shinglesOf(second.content)].sort((a, b) => a.size - b.size) as [
    Set<number>,
    Set<number>,
  ];
  const shared = [...smaller].filter((shingle) => larger.has(shingle)).length;
  return (
    smaller.size > 0 && smaller.size >= larger.size * MIN_LENGTH_RATIO && shared >= smaller.size * MIN_CONTAINED_SHARE
  );
}
