// The built files of the web page, whose source is in ui/. They hold no data, so they need no token.
import { serveStatic } from "@hono/node-server/serve-static";
import type { MiddlewareHandler } from "hono";
import { compress } from "hono/compress";
import { packageFile } from "../app/index.ts";
import type { HttpApp } from "./parts.ts";

/** The page shows crawled text, so the browser itself keeps it from asking another host, or making markup of a string. */
const POLICY = [
  "default-src 'self'",
  // The editor writes its own style sheet.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join("; ");

/** An asset's name holds a hash of its content. */
const CACHED_FOR_GOOD = "public, max-age=31536000, immutable";

function withHeader(name: string, value: string): MiddlewareHandler {
  return async (context, next) => {
    await next();
    if (context.res.ok) context.res.headers.set(name, value);
  };
}

/** Each view's address is in the fragment, so the server need not know the views. */
export function addWebPage(app: HttpApp): void {
  const files = serveStatic({ root: packageFile("dist/ui") });
  app.get("/", withHeader("content-security-policy", POLICY), files);
  app.get("/assets/*", withHeader("cache-control", CACHED_FOR_GOOD), compress(), files);
}
