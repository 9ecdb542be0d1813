// Refuses at once what is too large, or comes when the server is full.
import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { ScrapaiError } from "../../app/index.ts";
import { MAX_BODY_BYTES, MAX_BODY_BYTES_AT_ONCE, MAX_OPEN_REQUESTS } from "../limits.ts";
import type { HttpContext, HttpEnv } from "../parts.ts";

function refuseBody(): never {
  throw new ScrapaiError("body_too_large", `The body is over ${MAX_BODY_BYTES / 2 ** 20} MiB.`);
}

/** A body that comes in chunks may have any size up to the limit. */
function bodyBytesOf({ req }: HttpContext): number {
  return req.header("transfer-encoding") ? MAX_BODY_BYTES : Number(req.header("content-length") ?? 0);
}

const CRAWL_STATUS = /^\/v[12]\/(?:crawl|batch\/scrape)\//;

/** Firecrawl's client takes a refusal of a later page of results for their end, and reports the part as the whole. */
function isLaterPageOfCrawl({ req }: HttpContext): boolean {
  return req.method === "GET" && CRAWL_STATUS.test(req.path) && req.query("skip") !== undefined;
}

/** A request counts until its reply has been sent to the end, since a stream goes on after its handler has returned. */
export function withinCapacity(): MiddlewareHandler<HttpEnv> {
  const limitBody = bodyLimit({ maxSize: MAX_BODY_BYTES, onError: refuseBody });
  const open = { requests: 0, bodyBytes: 0 };
  return (context, next) => {
    const bodyBytes = bodyBytesOf(context);
    if (bodyBytes > MAX_BODY_BYTES) refuseBody();
    const isFull = open.requests >= MAX_OPEN_REQUESTS || open.bodyBytes + bodyBytes > MAX_BODY_BYTES_AT_ONCE;
    if (isFull && !isLaterPageOfCrawl(context))
      throw new ScrapaiError("busy", "Too many requests are under way. Try again shortly.");
    open.requests++;
    open.bodyBytes += bodyBytes;
    context.env.outgoing.once("close", () => {
      open.requests--;
      open.bodyBytes -= bodyBytes;
    });
    return bodyBytes > 0 ? limitBody(context, next) : next();
  };
}
