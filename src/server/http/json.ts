// Reads a request's JSON, and writes a reply's.
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { messageOf, ScrapaiError, wellFormedJson } from "../../app/index.ts";
import { MAX_BODY_NESTING } from "../limits.ts";
import type { HttpContext } from "../parts.ts";

const JSON_TYPE = /^application\/json\s*(?:;|$)/i;

const isContainer = (value: unknown): value is object => typeof value === "object" && value !== null;

/** It goes level by level, since recursion would overflow the stack on the very input that it looks for. */
function isNestedTooDeep(value: unknown): boolean {
  let level = [value].filter(isContainer);
  for (let depth = 0; depth < MAX_BODY_NESTING && level.length > 0; depth++)
    level = level.flatMap((container) => Object.values(container).filter(isContainer));
  return level.length > 0;
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new ScrapaiError("bad_json", `The body is not valid JSON: ${messageOf(error)}`);
  }
}

/** No body counts as an empty object. A form, which any web page can post, is refused. @throws ScrapaiError */
export async function readJsonObject({ req }: HttpContext): Promise<Record<string, unknown>> {
  const text = await req.text();
  if (text === "") return {};
  if (!JSON_TYPE.test(req.header("content-type") ?? ""))
    throw new ScrapaiError("not_json", 'The body must be JSON. Send it with "Content-Type: application/json".');
  const body = parse(text);
  if (!isContainer(body) || Array.isArray(body)) throw new ScrapaiError("bad_json", "The body must be a JSON object.");
  if (isNestedTooDeep(body))
    throw new ScrapaiError("body_too_large", `The body is nested over ${MAX_BODY_NESTING} levels deep.`);
  return body as Record<string, unknown>;
}

/** Half an emoji in a page's text would make strict parsers refuse the whole reply, so it is replaced. */
export function jsonReply(context: HttpContext, value: unknown, status: ContentfulStatusCode = 200): Response {
  return context.body(wellFormedJson(JSON.stringify(value)), status, { "content-type": "application/json" });
}
