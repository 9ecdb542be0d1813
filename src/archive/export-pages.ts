// A spider's kept pages as WARC records. A page's bytes are those that were fetched, without chunks or compression.
// Its HTTP header was not kept, so it gets one that says only what is known.
import { nowInIso } from "../core/clock.ts";
import { VERSION } from "../core/package-files.ts";
import { type KeptSnapshot, unpackSnapshot } from "../store/snapshot.ts";
import { CONTEXT_TYPE, type PageContext } from "./page-context.ts";
import { digestOf } from "./warc/digests.ts";
import { type Fields, headerText, newRecordId, recordBytes, warcDate } from "./warc/write-record.ts";

function fieldsRecord(type: string, values: Fields): Buffer {
  const fields = { "WARC-Type": type, "WARC-Record-ID": newRecordId(), "WARC-Date": warcDate(nowInIso()) };
  const block = Buffer.from(headerText("", values).trim().concat("\r\n"));
  return recordBytes({ ...fields, "Content-Type": "application/warc-fields" }, block);
}

export const openingRecord = (spider: string) =>
  fieldsRecord("warcinfo", { software: `scrapai/${VERSION}`, format: "WARC File Format 1.0", isPartOf: spider });

/** Whoever gets only the file, as over HTTP, must be able to learn what it lacks. */
export const closingRecord = (itemsWithoutPage: number) =>
  fieldsRecord("metadata", { "items-without-page": String(itemsWithoutPage) });

function isJson(body: Uint8Array): boolean {
  const text = (bytes: Uint8Array) => new TextDecoder().decode(bytes);
  try {
    return /^\s*[[{]/.test(text(body.subarray(0, 64))) && Boolean(JSON.parse(text(body)));
  } catch {
    return false;
  }
}

/** The page's context, and then the page. */
export function pageRecords(kept: KeptSnapshot, known: Pick<PageContext, "spider" | "callback" | "form">): Buffer[] {
  const { url, body, charset, renderedHtml, extras } = unpackSnapshot(kept);
  const context: PageContext = { ...known, renderedHtml, extras };
  const type = isJson(body) ? "application/json" : "text/html";
  const header = headerText("HTTP/1.1 200 OK", {
    "Content-Type": charset && /^[\w.:-]+$/.test(charset) ? `${type}; charset=${charset}` : type,
    "Content-Length": String(body.length),
  });
  const responseId = newRecordId();
  const fetchedAt = new Date(extras?.fetchedAt ?? kept.createdAt).toISOString();
  const shared = { "WARC-Date": warcDate(fetchedAt), "WARC-Target-URI": url };
  const ofContext = {
    "WARC-Type": "metadata",
    "WARC-Record-ID": newRecordId(),
    ...shared,
    "WARC-Concurrent-To": responseId,
    "Content-Type": CONTEXT_TYPE,
  };
  const ofResponse = {
    "WARC-Type": "response",
    "WARC-Record-ID": responseId,
    ...shared,
    "WARC-Payload-Digest": digestOf(body),
    "Content-Type": "application/http; msgtype=response",
  };
  return [
    recordBytes(ofContext, Buffer.from(JSON.stringify(context))),
    recordBytes(ofResponse, Buffer.concat([Buffer.from(header), body])),
  ];
}
