// A line in the log and a count in the metrics for each request.
import { randomUUID } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { routePath } from "hono/route";
import { Histogram } from "prom-client";
import type { HttpContext, HttpEnv, Serving } from "../parts.ts";

/** Monitors ask for these all day. */
const POLLED_ROUTES = ["/healthz", "/metrics"];
const DURATION_BUCKETS_SECONDS = [0.005, 0.025, 0.1, 0.5, 2.5, 10, 60];

/** An open web page reads again every few seconds, which would bury the log's other lines. */
function isReadByWebPage({ req, res }: HttpContext): boolean {
  return req.method === "GET" && res.ok && req.header("sec-fetch-site") === "same-origin";
}

/** It names the route's pattern and never the path or the query, which are the caller's text and may hold a token. */
export function observeRequests({ log, metrics }: Serving): MiddlewareHandler<HttpEnv> {
  const durations = new Histogram({
    name: "scrapai_http_request_duration_seconds",
    help: "The time until a reply began.",
    labelNames: ["method", "route", "status"],
    buckets: DURATION_BUCKETS_SECONDS,
    registers: [metrics],
  });
  return async (context, next) => {
    const id = randomUUID();
    context.set("requestId", id);
    const stop = durations.startTimer();
    await next();
    context.res.headers.set("x-request-id", id);
    const about = { method: context.req.method, route: routePath(context), status: context.res.status };
    const ms = Math.round(stop(about) * 1000);
    const isRoutine = POLLED_ROUTES.includes(about.route) || isReadByWebPage(context);
    log(isRoutine ? "debug" : "info", "request", { request_id: id, ...about, ms });
  };
}
