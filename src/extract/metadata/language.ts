import type { Page } from "../../html/page.ts";
import { stopwordHits, wordsOf } from "../words.ts";
import { declaredLanguage } from "./markup/meta-tags.ts";

const SAMPLED_CHARS = 800;
const MIN_STOP_WORDS = 8;
/**
 * Templates often declare English whatever the text. Close languages share words, though, so another language overrules
 * the declared one only with this many times its stop words.
 */
const OVERRULING_FACTOR = 2.5;

/** A quick test for any sign of `SCRIPTS`. */
const THAI_OR_EAST_ASIAN = /[\u0e00-\u0e7f\u3040-\ud7af]/;
/** A script tells the language once it has more than one in this many characters. */
const SCRIPT_ONE_IN = 6;
/** Kana come first, since Japanese has Chinese signs too. */
const SCRIPTS = [
  { language: "ja", signs: /[\p{Script=Hiragana}\p{Script=Katakana}]/gu },
  { language: "ko", signs: /\p{Script=Hangul}/gu },
  { language: "zh", signs: /\p{Script=Han}/gu },
  { language: "th", signs: /\p{Script=Thai}/gu },
];

function languageByScript(sample: string, declared: string | undefined): string | undefined {
  if (!THAI_OR_EAST_ASIAN.test(sample)) return undefined;
  const script = SCRIPTS.find(({ signs }) => (sample.match(signs)?.length ?? 0) > sample.length / SCRIPT_ONE_IN);
  const isJapaneseWithFewKana = script?.language === "zh" && declared === "ja";
  return isJapaneseWithFewKana ? declared : script?.language;
}

function languageByStopWords(sample: string, declared: string | undefined): string | undefined {
  // Some lists of stop words hold digits, which would claim every table of figures.
  const hits = stopwordHits(wordsOf(sample).filter((word) => /\p{L}/u.test(word)));
  const mostHits = Math.max(...hits.values());
  // A declared language that has no list of stop words cannot be compared, and so is never overruled.
  const declaredHits = declared === undefined ? 0 : (hits.get(declared) ?? Number.POSITIVE_INFINITY);
  if (mostHits < Math.max(MIN_STOP_WORDS, declaredHits * OVERRULING_FACTOR)) return undefined;
  return [...hits.keys()].find((language) => hits.get(language) === mostHits);
}

/** An ISO 639 code: the one that the page declares, unless its text is plainly in another language. */
export function languageOf(page: Page, content: string): string | null {
  const declared = declaredLanguage(page)?.split("-")[0];
  const sample = content.slice(0, SAMPLED_CHARS);
  return languageByScript(sample, declared) ?? languageByStopWords(sample, declared) ?? declared ?? null;
}
