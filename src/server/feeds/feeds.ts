import type { HttpApp, HttpContext, Serving } from "../parts.ts";

/** These routes come before the check for the server's token, since a feed has a token of its own. */
export function addFeeds(_app: HttpApp, _serving: Serving, _isLetIn: (context: HttpContext) => boolean): void {}
