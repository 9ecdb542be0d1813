import { mix } from "../../core/random.ts";
import { eachShingle } from "../../core/word-hashes.ts";

const BITS = 64;
const DIGIT_BITS = 4;
const DIGIT_VALUES = 2 ** DIGIT_BITS;
const HEX_DIGITS = BITS / DIGIT_BITS;
/** A shingle's hash has only 32 bits. Mixing it again with this constant gives the other half. */
const SECOND_HALF_SALT = 0x9e3779b9;

/** Counting the values of each hex digit takes a quarter of the steps that counting each bit would. */
function countDigits(word: number, firstDigit: number, counts: Uint32Array): void {
  for (let digit = 0; digit < HEX_DIGITS / 2; digit++) {
    const value = (word >>> (digit * DIGIT_BITS)) & (DIGIT_VALUES - 1);
    (counts[(firstDigit + digit) * DIGIT_VALUES + value] as number)++;
  }
}

function onesAt(bit: number, counts: Uint32Array): number {
  const first = Math.floor(bit / DIGIT_BITS) * DIGIT_VALUES;
  const mask = 1 << (bit % DIGIT_BITS);
  let ones = 0;
  for (let value = 0; value < DIGIT_VALUES; value++) if (value & mask) ones += counts[first + value] as number;
  return ones;
}

/** A 64-bit SimHash over runs of three words, as hex. Texts that are nearly the same differ in few bits. */
export function fingerprint(text: string): string {
  const counts = new Uint32Array(HEX_DIGITS * DIGIT_VALUES);
  let shingles = 0;
  eachShingle(text, (hash) => {
    countDigits(mix(hash), 0, counts);
    countDigits(mix(hash ^ SECOND_HALF_SALT), HEX_DIGITS / 2, counts);
    shingles++;
  });
  // Each bit is what most of the shingles have there.
  let bits = "";
  for (let bit = 0; bit < BITS; bit++) bits += onesAt(bit, counts) * 2 > shingles ? "1" : "0";
  return BigInt(`0b${bits}`).toString(16).padStart(HEX_DIGITS, "0");
}
