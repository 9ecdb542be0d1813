import type { Page } from "../../html/page.ts";
import { stopwordHits, wordsOf } from "../words.ts";
import { declaredLanguage } from "./meta-tags.ts";

const SAMPLED_CHARS = 800;
const MIN_HITS = 8;
/** Templates often declare English whatever the text. Close languages share words, so the text must clearly differ. */
const OVERRULING_FACTOR = 2.5;

/** Kana come first, since Japanese has Chinese signs too. */
const SCRIPTS: [language: string, script: RegExp][] = [
  ["ja", /[\p{Script=Hiragana}\p{Script=Katakana}]/gu],
  ["ko", /\p{Script=Hangul}/gu],
  ["zh", /\p{Script=Han}/gu],
  ["th", /\p{Script=Thai}/gu],
];

/** An ISO 639 code: the one that the page declares, unless its text is plainly in another language. */
export function languageOf(page: Page, content: string): string | null {
  const declared = declaredLanguage(page)?.split("-")[0];
  const sample = content.slice(0, SAMPLED_CHARS);
  const byScript =
    /[\u0e00-\u0e7f\u3040-\ud7af]/.test(sample) &&
    SCRIPTS.find(([, script]) => (sample.match(script)?.length ?? 0) > sample.length / 6);
  if (byScript) return byScript[0] === "zh" && declared === "ja" ? declared : byScript[0];
  const hits = stopwordHits(wordsOf(sample));
  const [best, most] = [...hits].reduce((leader, entry) => (entry[1] > leader[1] ? entry : leader), ["", 0]);
  const needed = declared === undefined ? 0 : (hits.get(declared) ?? Number.POSITIVE_INFINITY) * OVERRULING_FACTOR;
  return most >= Math.max(MIN_HITS, needed) ? best : (declared ?? null);
}
