const FNV_OFFSET = 0x811c9dc5;
const FNV_PRIME = 0x01000193;
const SHINGLE_WORDS = 3;

/** Calls back with a hash of each word: a run of ASCII letters, digits and other scripts' letters, or one CJK sign. */
function eachWord(text: string, visit: (hash: number) => void): void {
  let hash = FNV_OFFSET;
  let inWord = false;
  for (let index = 0; index <= text.length; index++) {
    const code = index < text.length ? text.charCodeAt(index) : 0;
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

/** Calls back with a hash of each run of three words, or once for a shorter text. What is made from them is stored. */
export function eachShingle(text: string, visit: (hash: number) => void): void {
  let older = 0;
  let old = 0;
  let seen = 0;
  eachWord(text.toLowerCase(), (word) => {
    if (++seen >= SHINGLE_WORDS) visit(Math.imul(older, 961) + Math.imul(old, 31) + word);
    older = old;
    old = word;
  });
  if (seen < SHINGLE_WORDS) visit(Math.imul(older, 31) + old);
}
