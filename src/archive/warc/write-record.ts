// Writes WARC 1.0, which every reader knows.
import { randomUUID } from "node:crypto";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { digestOf } from "./digests.ts";

export type Fields = Record<string, string | undefined>;

export const newRecordId = () => `<urn:uuid:${randomUUID()}>`;

/** WARC 1.0 has whole seconds. */
export const warcDate = (iso: string) => iso.replace(/\.\d+Z$/, "Z");

/** A header of WARC or of HTTP. No value can begin another line. */
export function headerText(firstLine: string, fields: Fields): string {
  const lines = Object.entries(fields).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}: ${value.replace(/\p{Cc}/gu, " ")}`,
  );
  return [firstLine, ...lines, "", ""].join("\r\n");
}

/** It adds the block's digest and length to the fields. */
export function recordBytes(fields: Fields, block: Uint8Array): Buffer {
  const all = { ...fields, "WARC-Block-Digest": digestOf(block), "Content-Length": String(block.length) };
  return Buffer.concat([Buffer.from(headerText("WARC/1.0", all)), block, Buffer.from("\r\n\r\n")]);
}

/** A member for each record lets readers go straight to any one. */
export const asGzipMember: (record: Buffer) => Promise<Buffer> = promisify(gzip);
