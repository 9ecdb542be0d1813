// Why a stored item holds replacement characters, and the change that would mend it.

import { ARTICLE_CALLBACK } from "../../core/extractor-names.ts";
import { CHARSET_FIX, isGarbledItem, LIKELIEST_CHARSET } from "../../core/garbled.ts";
import { callbackOf, type Item } from "../../core/item.ts";
import { nextStep, nextStepSentence } from "../../core/next-steps.ts";
import type { OptionName } from "../../core/option-names.ts";
import { htmlEncoding } from "../../html/decode.ts";
import type { Spider } from "../../spider/spider.ts";
import { type KeptSnapshot, unpackSnapshot } from "../../store/snapshot.ts";
import { trialsOn } from "./trial.ts";

export const GARBLED_STORY = "Its text holds replacement characters (U+FFFD).";

/** The charset that the reply or the page names, which no default can change. */
function declaredCharset(snapshot: KeptSnapshot): string | undefined {
  const { body, charset } = unpackSnapshot(snapshot);
  const encoding = htmlEncoding(body, charset);
  return encoding === htmlEncoding(body, charset, LIKELIEST_CHARSET) ? encoding : undefined;
}

/** For an item that is garbled. */
export async function charsetRemedy(
  item: Item,
  snapshot: KeptSnapshot | undefined,
  spider: Spider,
  optionName: OptionName,
): Promise<string> {
  const fetchAgain = nextStep("crawl", spider, optionName("resetDeltafetch"));
  if (!snapshot) return `If the page declares no charset, ${CHARSET_FIX}, and ${fetchAgain}.`;
  const tryWith = trialsOn(snapshot, callbackOf(item) ?? ARTICLE_CALLBACK, spider);
  const isCleanWith = async (DEFAULT_CHARSET: string) => {
    const replayed = (await tryWith({ DEFAULT_CHARSET })).item;
    return replayed !== undefined && !isGarbledItem(replayed);
  };
  const reextract = nextStep("reextract", spider);
  if (await isCleanWith(spider.settings.DEFAULT_CHARSET))
    return `The spider as it is now reads the kept page without replacement characters. ${nextStepSentence("reextract", spider)}`;
  const declared = declaredCharset(snapshot);
  if (declared)
    return `The page declares ${declared}, so DEFAULT_CHARSET does not apply to it: a browser shows the same characters.`;
  // A rendering, later pages and AJAX replies are kept as text, so only a new fetch can decode them again.
  const step = (await isCleanWith(LIKELIEST_CHARSET)) ? reextract : fetchAgain;
  return `The page declares no charset: ${CHARSET_FIX}, and ${step}.`;
}
