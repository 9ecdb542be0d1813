import type { HttpFailure } from "../http/failures.ts";
import { jsonReply } from "../http/json.ts";
import type { HttpApp, HttpContext, Serving } from "../parts.ts";

export const isFirecrawlPath = (path: string) => /^\/v[12]\//.test(path);

export function firecrawlFailure(context: HttpContext, { status, message }: HttpFailure, _cause: Error): Response {
  return jsonReply(context, { success: false, error: message }, status);
}

export function addFirecrawl(_app: HttpApp, _serving: Serving): void {}
