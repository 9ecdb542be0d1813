// Tells a file that is no text at all, whatever its Content-Type says.

const SAMPLE_BYTES = 8192;
/** A tenth of compressed or random bytes are control codes. A page has a stray one at most. */
const MAX_CONTROL_SHARE = 0.03;
const MIN_CONTROLS = 8;
/** Tab, line feed, form feed, carriage return, and the escape that ISO-2022-JP is written with. */
const TEXT_CONTROLS = new Set([0x09, 0x0a, 0x0c, 0x0d, 0x1b]);
const FIRST_PRINTABLE = 0x20;

function isUtf16(bytes: Uint8Array, charset: string | null): boolean {
  const hasMark = (bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] === 0xfe && bytes[1] === 0xff);
  return hasMark || /^(?:utf-?16|ucs-?2|unicode$)/i.test(charset ?? "");
}

/** `charset` is the Content-Type header's. */
export function isBinary(bytes: Uint8Array, charset: string | null): boolean {
  if (isUtf16(bytes, charset)) return false;
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  let controls = 0;
  let zeros = 0;
  for (let at = 0; at < sample.length; at++) {
    const byte = sample[at] as number;
    if (byte === 0) zeros++;
    else if (byte < FIRST_PRINTABLE && !TEXT_CONTROLS.has(byte)) controls++;
  }
  // Some servers pad a page with zeros, which browsers ignore.
  if (zeros > 0 && !/^\s*</.test(new TextDecoder().decode(sample.subarray(0, 256)))) controls += zeros;
  return controls >= MIN_CONTROLS && controls > sample.length * MAX_CONTROL_SHARE;
}
