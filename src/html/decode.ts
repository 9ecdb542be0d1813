import { decodeBuffer, getEncoding } from "encoding-sniffer";

// Browsers honour a late <meta charset> by parsing again, so pages put it after long scripts and get away with it.
const META_SEARCH_BYTES = 64 * 1024;

function sniffing(headerCharset: string | null | undefined) {
  return {
    defaultEncoding: "utf-8",
    maxBytes: META_SEARCH_BYTES,
    transportLayerEncodingLabel: headerCharset ?? undefined,
  };
}

export function decodeHtml(bytes: Uint8Array, headerCharset?: string | null): string {
  return decodeBuffer(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength), sniffing(headerCharset));
}

export function htmlEncoding(bytes: Uint8Array, headerCharset?: string | null): string {
  return getEncoding(bytes, sniffing(headerCharset));
}

/** Bytes that give this text when read from a file, where no header names a charset: the original ones if they do. */
export function portableBytes(html: string, original?: Uint8Array): Uint8Array {
  const plain = original ?? Buffer.from(html);
  return decodeHtml(plain) === html ? plain : Buffer.from(`\ufeff${html}`);
}
