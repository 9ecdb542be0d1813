import { mix } from "../../core/random.ts";
import { eachShingle } from "../../core/word-hashes.ts";

/** A 64-bit SimHash over runs of three words, as hex. Texts that are nearly the same differ in few bits. */
export function fingerprint(text: string): string {
  const ones = new Uint32Array(64);
  let shingles = 0;
  eachShingle(text, (hash) => {
    const high = mix(hash);
    const low = mix(hash ^ 0x9e3779b9);
    for (let bit = 0; bit < 32; bit++) {
      (ones[bit] as number) += (high >>> bit) & 1;
      (ones[bit + 32] as number) += (low >>> bit) & 1;
    }
    shingles++;
  });
  const bits = Array.from(ones, (count) => (count * 2 > shingles ? "1" : "0")).join("");
  return BigInt(`0b${bits}`).toString(16).padStart(16, "0");
}
