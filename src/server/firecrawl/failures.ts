// Any error, in Firecrawl's shape and with its statuses.
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { describeProblem, PageError, type Problem } from "../../app/index.ts";
import type { HttpFailure } from "../http/failures.ts";
import { jsonReply } from "../http/json.ts";
import type { HttpContext } from "../parts.ts";

interface FirecrawlError {
  status: ContentfulStatusCode;
  code?: string | undefined;
  error: string;
  details?: { path: (string | number)[]; message: string }[];
}

const MAX_TOLD_PROBLEMS = 20;
/** Python calls every 403 "Website Not Supported", so only a refused target gets one. */
const REFUSED_TARGETS = ["private_address", "robots"];

const CODE_OF_REASON = new Map([
  ["timeout", "SCRAPE_TIMEOUT"],
  ["render_timeout", "SCRAPE_TIMEOUT"],
  ["rate_limited", "SCRAPE_TIMEOUT"],
  ["tls", "SCRAPE_SSL_ERROR"],
  ["not_html", "SCRAPE_UNSUPPORTED_FILE_ERROR"],
  ["bad_pdf", "SCRAPE_UNSUPPORTED_FILE_ERROR"],
  ["too_large", "SCRAPE_UNSUPPORTED_FILE_ERROR"],
  ["no_browser", "SCRAPE_ALL_ENGINES_FAILED"],
  ["browser_crashed", "SCRAPE_ALL_ENGINES_FAILED"],
  ["render_failed", "SCRAPE_ALL_ENGINES_FAILED"],
]);

/** Firecrawl's code for a page that failed for this reason of ours. */
export const firecrawlCodeOf = (reason: string) => CODE_OF_REASON.get(reason) ?? "SCRAPE_SITE_ERROR";

function pageFailure({ reason: { code, message, data } }: PageError): FirecrawlError {
  if (REFUSED_TARGETS.includes(code)) return { status: 403, error: message };
  if (data?.isUnknownHost) return { status: 200, code: "SCRAPE_DNS_RESOLUTION_ERROR", error: message };
  const theirCode = firecrawlCodeOf(code);
  const advice = code === "tls" ? " (certificates are verified whatever skipTlsVerification says)" : "";
  return { status: theirCode === "SCRAPE_TIMEOUT" ? 408 : 500, code: theirCode, error: message + advice };
}

/** The use cases name their inputs in snake case, and Firecrawl's fields are the same words in camel case. */
const asField = (key: string) =>
  key.replace(/^\w+/, (name) => name.replace(/_([a-z])/g, (_, first) => first.toUpperCase()));

const pathOf = (key = "") => (key.match(/[^.[\]]+/g) ?? []).map((part) => (/^\d+$/.test(part) ? Number(part) : part));

function badRequest(problems: readonly Problem[]): FirecrawlError {
  const told = problems
    .slice(0, MAX_TOLD_PROBLEMS)
    .map(({ key, problem, fix }) => ({ key: key && asField(key), problem, fix }));
  const refusesActions = told.some(({ key }) => pathOf(key).at(-1) === "actions");
  return {
    status: 400,
    code: refusesActions ? "SCRAPE_ACTIONS_NOT_SUPPORTED" : "BAD_REQUEST",
    error: told.map(describeProblem).join(" "),
    details: told.map(({ key, problem }) => ({ path: pathOf(key), message: problem })),
  };
}

function firecrawlErrorOf({ status, code, message: error, problems }: HttpFailure, path: string): FirecrawlError {
  if (problems) return badRequest(problems);
  if (code === "bad_json" || code === "not_json") return { status: 400, code: "BAD_REQUEST_INVALID_JSON", error };
  if (code === "too_slow") return { status, code: path.endsWith("/map") ? "MAP_TIMEOUT" : "SCRAPE_TIMEOUT", error };
  return { status, code: status >= 500 ? "UNKNOWN_ERROR" : undefined, error };
}

export function firecrawlFailure(context: HttpContext, failure: HttpFailure, cause: Error): Response {
  const { status, ...body } =
    cause instanceof PageError ? pageFailure(cause) : firecrawlErrorOf(failure, context.req.path);
  return jsonReply(context, { success: false, ...body }, status);
}
