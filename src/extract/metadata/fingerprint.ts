import { mix } from "../../core/random.ts";

const FNV_OFFSET = 0x811c9dc5;
const FNV_PRIME = 0x01000193;
const SHINGLE_WORDS = 3;

/** Calls back with a hash of each word: a run of ASCII letters, digits and other scripts' letters, or one CJK sign. */
function eachWord(text: string, visit: (hash: number) => void): void {
  let hash = FNV_OFFSET;
  let inWord = false;
  for (let index = 0; index <= text.length; index++) {
    const code = text.charCodeAt(index);
    const isLetter =
      (code >= 97 && code <= 122) || (code >= 48 && code <= 57) || (code >= 0xc0 && (code < 0x2000 || code >= 0x3040));
    if (isLetter) hash = Math.imul(hash ^ code, FNV_PRIME);
    inWord ||= isLetter;
    if (inWord && (!isLetter || code >= 0x3040)) {
      visit(hash);
      hash = FNV_OFFSET;
      inWord = false;
    }
  }
}

/** A 64-bit SimHash over runs of three words, as hex. Texts that are nearly the same differ in few bits. */
export function fingerprint(text: string): string {
  const ones = new Uint32Array(64);
  let shingles = 0;
  let [older, old, seen] = [0, 0, 0];
  const add = (hash: number) => {
    const [high, low] = [mix(hash), mix(hash ^ 0x9e3779b9)];
    for (let bit = 0; bit < 32; bit++) {
      (ones[bit] as number) += (high >>> bit) & 1;
      (ones[bit + 32] as number) += (low >>> bit) & 1;
    }
    shingles++;
  };
  eachWord(text.toLowerCase(), (word) => {
    if (++seen >= SHINGLE_WORDS) add(Math.imul(older, 961) + Math.imul(old, 31) + word);
    older = old;
    old = word;
  });
  if (shingles === 0) add(Math.imul(older, 31) + old);
  const bits = Array.from(ones, (count) => (count * 2 > shingles ? "1" : "0")).join("");
  return BigInt(`0b${bits}`).toString(16).padStart(16, "0");
}
