import { mix } from "../../core/random.ts";
import { eachShingle } from "../../core/word-hashes.ts";

const BITS = 64;
const HALF = BITS / 2;
const HEX_DIGITS = BITS / 4;
/** A shingle's hash has only 32 bits. Mixing it again with this constant gives the other half. */
const SECOND_HALF_SALT = 0x9e3779b9;

/** A 64-bit SimHash over runs of three words, as hex. Texts that are nearly the same differ in few bits. */
export function fingerprint(text: string): string {
  const ones = new Uint32Array(BITS);
  let shingles = 0;
  eachShingle(text, (hash) => {
    const high = mix(hash);
    const low = mix(hash ^ SECOND_HALF_SALT);
    for (let bit = 0; bit < HALF; bit++) {
      (ones[bit] as number) += (high >>> bit) & 1;
      (ones[bit + HALF] as number) += (low >>> bit) & 1;
    }
    shingles++;
  });
  // Each bit is what most of the shingles have there.
  const bits = Array.from(ones, (count) => (count * 2 > shingles ? "1" : "0")).join("");
  return BigInt(`0b${bits}`).toString(16).padStart(HEX_DIGITS, "0");
}
