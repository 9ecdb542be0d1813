import { gunzipSync, gzipSync } from "node:zlib";
import type { JsonObject } from "../core/article.ts";
import { decodeHtml } from "../html/decode.ts";
import type { FeedFields } from "../spider/routing.ts";

/** Higher levels save a tenth more, and take twice the time. */
const GZIP_LEVEL = 3;

const compress = (data: Uint8Array | string) => gzipSync(data, { level: GZIP_LEVEL });

/** What the chain saw of a page. */
export interface Snapshot {
  url: string;
  body: Uint8Array;
  /** As the Content-Type header gave it. */
  charset: string | null;
  renderedHtml: string | undefined;
  /** The user asked for the HTML as part of the item, so it is more than a cache. */
  pinned: boolean;
  /** What else the item was made with. */
  extras?:
    | {
        /** The listing's row that linked to the page. */
        row?: JsonObject | undefined;
        feed?: FeedFields | undefined;
        /** The AJAX replies. */
        replies?: Record<string, string[]> | undefined;
        /** Only where no rule chose the callback. */
        callback?: string | undefined;
        laterPages?: { url: string; html: string }[] | undefined;
        /** Only for a page from an archive, which was fetched before it was kept. In milliseconds since 1970. */
        fetchedAt?: number | undefined;
      }
    | undefined;
}

export interface PackedSnapshot {
  url: string;
  codec: "gzip";
  body: Buffer;
  charset: string | null;
  rendered: Buffer | null;
  extras: Buffer | null;
  pinned: boolean;
}

export function packSnapshot({ url, body, charset, renderedHtml, pinned, extras }: Snapshot): PackedSnapshot {
  const optional = (text: string | undefined) => (text === undefined ? null : compress(text));
  return {
    url,
    codec: "gzip",
    body: compress(body),
    charset,
    rendered: optional(renderedHtml),
    extras: optional(extras && JSON.stringify(extras)),
    pinned,
  };
}

export interface KeptSnapshot extends PackedSnapshot {
  id: number;
  createdAt: string;
}

export function unpackSnapshot({ url, body, charset, rendered, extras, pinned }: PackedSnapshot): Snapshot {
  const text = (packed: Buffer | null) => (packed ? gunzipSync(packed).toString() : undefined);
  return {
    url,
    body: gunzipSync(body),
    charset,
    renderedHtml: text(rendered),
    pinned,
    extras: JSON.parse(text(extras) ?? "{}"),
  };
}

/** `defaultCharset` is the spider's `DEFAULT_CHARSET`. */
export function snapshotHtml(
  { body, charset, rendered }: Pick<PackedSnapshot, "body" | "charset" | "rendered">,
  defaultCharset?: string,
): string {
  return rendered ? gunzipSync(rendered).toString() : decodeHtml(gunzipSync(body), charset, defaultCharset);
}
