// Writes WARC and ZIP files for the tests, without any of the product's code.
import { createHash } from "node:crypto";
import { crc32, deflateRawSync, gzipSync } from "node:zlib";
import { article } from "./server.ts";

export const SITE = "http://gazette.test";
export const DATE = "2021-03-04T05:06:07Z";

const joined = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const lines = (fields) =>
  Object.entries(fields).flatMap(([name, value]) => (value == null ? [] : `${name}: ${value}\r\n`));

/** A field that is null is left out. */
export function record(type, url, content, fields = {}) {
  const block = Buffer.from(content);
  const all = {
    "WARC-Type": type,
    "WARC-Target-URI": url,
    "WARC-Date": DATE,
    "WARC-Record-ID": `<urn:test:${type}:${url}>`,
    "WARC-Block-Digest": `sha256:${createHash("sha256").update(block).digest("hex")}`,
    "Content-Length": block.length,
    ...fields,
  };
  return joined("WARC/1.1\r\n", ...lines(all), "\r\n", block, "\r\n\r\n");
}

export const http = (body, headers = {}, status = 200) =>
  joined(`HTTP/1.1 ${status} X\r\n`, ...lines({ "Content-Type": "text/html", ...headers }), "\r\n", body);

export const response = (path, body, { headers, status, fields } = {}) =>
  record("response", SITE + path, http(body, headers, status), fields);

export const page = (topic, options) => response(`/a/${topic}`, article(topic), options);

export const plain = (records) => Buffer.concat(records);
export const byRecord = (records) => Buffer.concat(records.map((one) => gzipSync(one)));
export const asWhole = (records) => gzipSync(plain(records));

export function chunked(content, size = 100) {
  const body = Buffer.from(content);
  const chunks = Array.from({ length: Math.ceil(body.length / size) }, (_, index) =>
    body.subarray(index * size, (index + 1) * size),
  );
  return joined(...chunks.flatMap((chunk) => [`${chunk.length.toString(16)}\r\n`, chunk, "\r\n"]), "0\r\n\r\n");
}

function littleEndian(...fields) {
  return joined(
    ...fields.map(([size, value]) => {
      const bytes = Buffer.alloc(size);
      bytes.writeUIntLE(value, 0, size);
      return bytes;
    }),
  );
}

export function zip(files, { deflates = false } = {}) {
  const stored = [];
  const listed = [];
  for (const [name, content] of Object.entries(files)) {
    const data = deflates ? deflateRawSync(content) : Buffer.from(content);
    const sizes = [
      [4, crc32(content)],
      [4, data.length],
      [4, Buffer.byteLength(content)],
      [2, name.length],
      [2, 0],
    ];
    const shared = littleEndian([2, 20], [2, 0], [2, deflates ? 8 : 0], [4, 0], ...sizes);
    const place = littleEndian([6, 0], [4, 0], [4, joined(...stored).length]);
    listed.push("PK\x01\x02\x14\0", shared, place, name);
    stored.push("PK\x03\x04", shared, name, data);
  }
  const count = Object.keys(files).length;
  const [body, list] = [joined(...stored), joined(...listed)];
  const end = littleEndian([4, 0], [2, count], [2, count], [4, list.length], [4, body.length], [2, 0]);
  return joined(body, list, "PK\x05\x06", end);
}
