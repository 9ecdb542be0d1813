import type { ItemValues } from "../core/item.ts";
import { countShared, shinglesOf } from "./sketch.ts";

/** A print or AMP copy may have a few lines more or less. */
const MIN_CONTAINED_SHARE = 0.85;
const MIN_LENGTH_RATIO = 0.6;

const NO_TITLE = "(none)";

type TitledText = Pick<ItemValues, "title" | "content">;

/** The title's words in lower case, with a space around each, so that `includes` finds only whole words. */
function spacedWords({ title }: TitledText): string {
  const words = (title ?? "").toLowerCase().match(/[\p{L}\p{N}]+/gu);
  // A title without words agrees only with another such title.
  return words ? ` ${words.join(" ")} ` : NO_TITLE;
}

function titlesAgree(first: TitledText, second: TitledText): boolean {
  const firstWords = spacedWords(first);
  const secondWords = spacedWords(second);
  return firstWords.includes(secondWords) || secondWords.includes(firstWords);
}

/** Notices from one template can share most of their text, so the titles must agree too. */
export function isSameArticle(first: TitledText, second: TitledText): boolean {
  if (!titlesAgree(first, second)) return false;
  const firstRuns = shinglesOf(first.content ?? "");
  const secondRuns = shinglesOf(second.content ?? "");
  const smaller = Math.min(firstRuns.size, secondRuns.size);
  const larger = Math.max(firstRuns.size, secondRuns.size);
  const areAlikeInLength = smaller > 0 && smaller >= larger * MIN_LENGTH_RATIO;
  return areAlikeInLength && countShared(firstRuns, secondRuns) >= smaller * MIN_CONTAINED_SHARE;
}
