// Serves the Atom feeds. No reply here repeats anything of the request, since feed readers show errors as HTML.
import { type Feed, findFeed, readFeed, ScrapaiError } from "../../app/index.ts";
import { isSameSecret } from "../http/access.ts";
import { withinTime } from "../http/time-limit.ts";
import { MAX_CALL_MS } from "../limits.ts";
import type { HttpApp, HttpContext, Serving } from "../parts.ts";

/** Each may hold several megabytes while it waits for the thread that writes it. */
const MAX_READINGS_AT_ONCE = 32;
const FILE_NAME = /^([1-9]\d{0,14})\.atom$/;

/** The token is in the address, since few feed readers can send a header. */
export const feedUrl = (http: HttpContext, { id, token }: Feed) =>
  `${http.get("origin")}/feeds/${id}.atom?token=${token}`;

/** A proxy that compresses a reply marks its tag as weak, with `W/` before the quotes. */
function knownVersionsOf({ req }: HttpContext): string[] {
  return Array.from(req.header("if-none-match")?.matchAll(/"([^"]*)"/g) ?? [], ([, version]) => version as string);
}

async function answer(http: HttpContext, feed: Feed, { runtime }: Serving): Promise<Response> {
  const wanted = { id: feed.id, url: feedUrl(http, feed), cursor: http.req.query("cursor") };
  const { version, xml } = await withinTime(MAX_CALL_MS, http.req.raw.signal, (signal) =>
    readFeed(runtime, { ...wanted, knownVersions: knownVersionsOf(http) }, { signal }),
  );
  const headers = { etag: `"${version}"`, "cache-control": "private, no-cache" };
  if (xml === null) return http.body(null, 304, headers);
  return http.body(xml, 200, { ...headers, "content-type": "application/atom+xml; charset=utf-8" });
}

/** These routes come before the check for the server's token, since a feed has a token of its own. */
export function addFeeds(app: HttpApp, serving: Serving, isLetIn: (context: HttpContext) => boolean): void {
  let underWay = 0;
  app.get("/feeds/:file", async (http) => {
    const [, id] = FILE_NAME.exec(http.req.param("file")) ?? [];
    const feed = id === undefined ? null : await findFeed(serving.runtime, { id: Number(id) });
    const hasOwnToken = feed !== null && isSameSecret(http.req.query("token"), feed.token);
    if (!hasOwnToken && !isLetIn(http))
      throw new ScrapaiError("unauthorized", "The feed's token is missing or wrong, or the feed has been deleted.");
    if (!feed) throw new ScrapaiError("not_found", "There is no such feed.");
    if (underWay >= MAX_READINGS_AT_ONCE)
      throw new ScrapaiError("busy", "Too many feeds are being read. Try again shortly.");
    underWay++;
    return answer(http, feed, serving).finally(() => underWay--);
  });
}
