import { decodeBuffer } from "encoding-sniffer";
import { ResultType, Sniffer } from "encoding-sniffer/sniffer";

// Browsers honour a late <meta charset> by parsing again, so pages put it after long scripts and get away with it.
const META_SEARCH_BYTES = 64 * 1024;
const SNIFFED_AT_ONCE = 128;
const UTF8_BOM = Buffer.from("\ufeff");

/** The page's own declaration counts in the order of browsers: a byte order mark, the header, `<meta>`. */
export function htmlEncoding(bytes: Uint8Array, headerCharset?: string | null, defaultCharset = "UTF-8"): string {
  const sniffer = new Sniffer({
    defaultEncoding: defaultCharset,
    maxBytes: META_SEARCH_BYTES,
    transportLayerEncodingLabel: headerCharset ?? undefined,
  });
  for (let at = 0; at < Math.min(bytes.length, META_SEARCH_BYTES); at += SNIFFED_AT_ONCE) {
    sniffer.write(bytes.subarray(at, at + SNIFFED_AT_ONCE));
    // What ranks above a `<meta>` is in the first bytes, and the sniffer would read on to no purpose.
    if (sniffer.resultType <= ResultType.META_TAG) break;
  }
  return sniffer.encoding;
}

/** `encoding` is what `htmlEncoding` gave. */
export function decodeAs(bytes: Uint8Array, encoding: string): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return decodeBuffer(buffer, { userEncoding: encoding, maxBytes: UTF8_BOM.length });
}

/** A copy of UTF-8 bytes, without their byte order mark. */
export function withoutBom(utf8: Uint8Array): Buffer {
  return Buffer.from(UTF8_BOM.equals(utf8.subarray(0, UTF8_BOM.length)) ? utf8.subarray(UTF8_BOM.length) : utf8);
}

/** `defaultCharset` is for bytes that declare none: a spider's `DEFAULT_CHARSET`. */
export function decodeHtml(bytes: Uint8Array, headerCharset?: string | null, defaultCharset?: string): string {
  return decodeAs(bytes, htmlEncoding(bytes, headerCharset, defaultCharset));
}

/** Bytes that give this text when read from a file, where no header names a charset: the original ones if they do. */
export function portableBytes(html: string, original?: Uint8Array): Uint8Array {
  const plain = original ?? Buffer.from(html);
  return decodeHtml(plain) === html ? plain : Buffer.from(`\ufeff${html}`);
}
