import { decodeBuffer, getEncoding } from "encoding-sniffer";

// Browsers honour a late <meta charset> by parsing again, so pages put it after long scripts and get away with it.
const META_SEARCH_BYTES = 64 * 1024;

/** The page's own declaration counts in the order of browsers: a byte order mark, the header, `<meta>`. */
export function htmlEncoding(bytes: Uint8Array, headerCharset?: string | null, defaultCharset = "UTF-8"): string {
  return getEncoding(bytes, {
    defaultEncoding: defaultCharset,
    maxBytes: META_SEARCH_BYTES,
    transportLayerEncodingLabel: headerCharset ?? undefined,
  });
}

/** `encoding` is what `htmlEncoding` gave. */
export function decodeAs(bytes: Uint8Array, encoding: string): string {
  return decodeBuffer(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength), { userEncoding: encoding });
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
