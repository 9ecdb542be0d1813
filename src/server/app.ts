// Every route of the server, in the order in which a request meets them.
import { Hono } from "hono";
import { messageOf, ScrapaiError } from "../app/index.ts";
import { addFeeds } from "./feeds/feeds.ts";
import { addFirecrawl, firecrawlFailure, isFirecrawlPath } from "./firecrawl/firecrawl.ts";
import { exchangeTokenForCookie, isLetIn, onlyWithToken } from "./http/access.ts";
import { failureOf } from "./http/failures.ts";
import { withDefaultHeaders } from "./http/headers.ts";
import { jsonReply } from "./http/json.ts";
import { withinCapacity } from "./http/load.ts";
import { observeRequests } from "./http/observe.ts";
import { onlyOwnAddresses } from "./http/own-addresses.ts";
import { RETRY_AFTER_SECONDS } from "./limits.ts";
import { addMcp } from "./mcp/http.ts";
import type { HttpApp, HttpContext, Serving } from "./parts.ts";
import { addReferencePage } from "./reference-page.ts";
import { addRest } from "./rest/rest.ts";
import { addWebPage } from "./web-page.ts";

export interface Listening {
  host: string;
  port: number;
  publicUrls: URL[];
  token: string;
}

function failureReply(error: Error, context: HttpContext, { log }: Serving): Response {
  const failure = failureOf(error);
  const { status, code, message, problems } = failure;
  const request_id = context.get("requestId");
  const hasCallerLeft = context.req.raw.signal.aborted;
  if (status >= 500 && !hasCallerLeft) {
    const stack = code === "internal" && error.stack;
    log("error", messageOf(error), { request_id, code, ...(stack && { stack }) });
  }
  if (status === 401) context.header("www-authenticate", "Bearer");
  if (status === 429 || status === 503) context.header("retry-after", String(RETRY_AFTER_SECONDS));
  if (isFirecrawlPath(context.req.path)) return firecrawlFailure(context, failure, error);
  return jsonReply(context, { error: { code, message, problems, request_id } }, status);
}

export async function createApp(serving: Serving, { host, port, publicUrls, token }: Listening): Promise<HttpApp> {
  const { metrics } = serving;
  const app: HttpApp = new Hono();
  app.onError((error, context) => failureReply(error, context, serving));
  app.notFound((context) =>
    failureReply(new ScrapaiError("not_found", "There is no such route. /docs lists them."), context, serving),
  );
  app.use(observeRequests(serving), withDefaultHeaders, onlyOwnAddresses(host, port, publicUrls));

  app.get("/healthz", (context) => jsonReply(context, { status: "ok" }));
  app.get("/", exchangeTokenForCookie(token));
  addWebPage(app);
  addFeeds(app, serving, (context) => isLetIn(context, token));

  app.use(onlyWithToken(token));
  app.get("/metrics", async (context) =>
    context.body(await metrics.metrics(), 200, { "content-type": metrics.contentType }),
  );
  app.use(withinCapacity());
  addReferencePage(app);
  await addRest(app, serving);
  addFirecrawl(app, serving);
  await addMcp(app, serving);
  return app;
}
