// A capture is what an archive holds of one reply: a response, a resource, or a revisit that points to an earlier one.
import type { Reason } from "../core/outcomes.ts";
import { webUrl } from "../core/urls.ts";
import { readHeaders } from "../net/headers.ts";
import type { Reply } from "../net/reply.ts";
import type { PageContext } from "./page-context.ts";
import { fieldsIn, headerSizeIn } from "./warc/header-lines.ts";
import { MAX_BLOCK_BYTES, type WarcRecord } from "./warc/read-records.ts";

export interface Capture extends Pick<Reply, "url" | "status" | "headers"> {
  /** In milliseconds since 1970. Absent if the record has no valid date. */
  fetchedAt: number | undefined;
  /** The body as it was sent, perhaps in chunks and compressed. */
  payload: Buffer;
  /** Why the body cannot be had, although the status and the headers can. */
  fault?: Reason | undefined;
  /** Only for a revisit: the keys by which its original is known, the surest first. */
  originalKeys?: string[] | undefined;
  /** Only in our own exports. */
  context?: PageContext | undefined;
}

type HttpMessage = Pick<Capture, "status" | "headers" | "payload" | "fault">;

const OK = 200;
export const NOT_MODIFIED = 304;
const CAPTURE_TYPES = ["response", "resource", "revisit"];
const STATUS_LINE = /^HTTP\/[\d.]+ +(\d{3})\b/;
/** These describe the bytes that are stored, so a revisit gets its original's. */
const PAYLOAD_HEADERS = ["content-length", "content-encoding", "transfer-encoding", "content-range"];

const withoutBrackets = (value = "") => value.replace(/^<(.*)>$/, "$1");

/** wget writes a URL between angle brackets. */
export const urlIn = ({ fields }: WarcRecord, name = "warc-target-uri") =>
  webUrl(withoutBrackets(fields.get(name)))?.href;

const timeIn = ({ fields }: WarcRecord, name: string) => Date.parse(fields.get(name) ?? "") || undefined;

function badRecord(message: string): HttpMessage {
  return { status: OK, headers: {}, payload: Buffer.alloc(0), fault: { code: "bad_record", message } };
}

function parseResponse(block: Buffer): HttpMessage {
  for (let rest = block; ; ) {
    const size = headerSizeIn(rest);
    const header = rest.toString("latin1", 0, size ?? 0);
    const status = Number(STATUS_LINE.exec(header)?.[1]);
    if (!status) return badRecord("the record does not begin with a whole HTTP header");
    rest = rest.subarray(size);
    // "100 Continue" and "103 Early Hints" come before the reply itself.
    const isInterim = status < OK && rest.length > 0;
    if (!isInterim) return { status, headers: readHeaders(fieldsIn(header).flat()).headers, payload: rest };
  }
}

function messageIn({ type, fields, block }: WarcRecord): HttpMessage {
  if (type === "response") return parseResponse(block);
  if (type === "resource") {
    const contentType = fields.get("content-type");
    return { status: OK, headers: contentType ? { "content-type": contentType } : {}, payload: block };
  }
  // A revisit need not repeat the header, or may leave out its empty line.
  const repeated = parseResponse(Buffer.concat([block, Buffer.from("\r\n\r\n")]));
  return { status: repeated.fault ? NOT_MODIFIED : repeated.status, headers: repeated.headers, payload: block };
}

function whyPartial({ type, fields, isOversized }: WarcRecord): Reason | undefined {
  // wget calls every revisit truncated.
  if (type === "revisit") return undefined;
  if (isOversized) return { code: "too_large", message: `its record is over ${MAX_BLOCK_BYTES / 2 ** 20} MiB` };
  const cause = fields.get("warc-truncated");
  if (cause !== undefined)
    return { code: "truncated", message: `the archive has only its start (WARC-Truncated: ${cause.slice(0, 40)})` };
  if (!fields.has("warc-segment-number")) return undefined;
  return { code: "truncated", message: "it is split over several records, which are not joined" };
}

function keysOf(id: string | undefined, url: string | undefined, time: number | undefined, digest: string | undefined) {
  const keys = [
    id && `id ${withoutBrackets(id)}`,
    url && time && `capture ${Math.floor(time / 1000)} ${url}`,
    digest && `payload ${digest.toLowerCase()}`,
  ];
  return keys.filter((key) => typeof key === "string" && key !== "") as string[];
}

/** The keys by which a revisit may name this record. */
export function ownKeysOf(record: WarcRecord): string[] {
  const { fields } = record;
  const time = timeIn(record, "warc-date");
  return keysOf(fields.get("warc-record-id"), urlIn(record), time, fields.get("warc-payload-digest"));
}

function originalKeysOf(record: WarcRecord, url: string): string[] {
  const { fields } = record;
  const originalUrl = urlIn(record, "warc-refers-to-target-uri") ?? url;
  const time = timeIn(record, "warc-refers-to-date");
  return keysOf(fields.get("warc-refers-to"), originalUrl, time, fields.get("warc-payload-digest"));
}

/** Nothing for a record of another type, or of something that is not on the web, such as a DNS answer or a crawler's log. */
export function captureIn(record: WarcRecord): Capture | undefined {
  if (!CAPTURE_TYPES.includes(record.type)) return undefined;
  const fetchedAt = timeIn(record, "warc-date");
  const url = urlIn(record);
  if (url === undefined) {
    const written = withoutBrackets(record.fields.get("warc-target-uri"));
    const hasOtherScheme = /^(?!https?:)[a-z][\w+.-]*:/i.test(written);
    if (hasOtherScheme) return undefined;
    return { url: written, fetchedAt, ...badRecord("the record has no valid WARC-Target-URI") };
  }
  const message = messageIn(record);
  const originalKeys = record.type === "revisit" ? originalKeysOf(record, url) : undefined;
  return { url, fetchedAt, ...message, fault: whyPartial(record) ?? message.fault, originalKeys };
}

/** The revisit with its original's body. */
export function withOriginal(revisit: Capture, original: Capture | undefined): Capture {
  if (!original) {
    const message = "it is a revisit, and the record that it repeats is in none of these archives";
    const status = revisit.status === NOT_MODIFIED ? OK : revisit.status;
    return { ...revisit, status, fault: { code: "no_original", message } };
  }
  const ownHeaders = Object.entries(revisit.headers).filter(([name]) => !PAYLOAD_HEADERS.includes(name));
  const { status, payload, fault } = original;
  return { ...revisit, status, headers: { ...original.headers, ...Object.fromEntries(ownHeaders) }, payload, fault };
}
