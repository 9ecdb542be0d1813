import type { MiddlewareHandler } from "hono";
import type { HttpEnv } from "../parts.ts";

/** Replies hold crawled text, so by default a browser may neither run nor load anything in one. Our own pages set their own policy. */
const DEFAULT_HEADERS = {
  "content-security-policy": "sandbox; default-src 'none'; frame-ancestors 'none'",
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cross-origin-resource-policy": "same-origin",
  "cache-control": "no-store",
};

export const withDefaultHeaders: MiddlewareHandler<HttpEnv> = async (context, next) => {
  await next();
  const { headers } = context.res;
  for (const [name, value] of Object.entries(DEFAULT_HEADERS)) if (!headers.has(name)) headers.set(name, value);
};
