// From any error to a status, a stable code and a sentence. Each protocol writes these in its own shape.
import type { ClientErrorStatusCode, ServerErrorStatusCode } from "hono/utils/http-status";
import { ConfigError, NotFoundError, PageError, type Problem, ScrapaiError } from "../../app/index.ts";

type ErrorStatus = ClientErrorStatusCode | ServerErrorStatusCode;

export interface HttpFailure {
  status: ErrorStatus;
  code: string;
  message: string;
  problems?: readonly Problem[] | undefined;
}

/** Callers rely on these codes and their statuses. */
const STATUS_OF: Record<string, ErrorStatus> = {
  bad_json: 400,
  unauthorized: 401,
  foreign_host: 403,
  foreign_origin: 403,
  not_found: 404,
  method_not_allowed: 405,
  too_slow: 408,
  already_running: 409,
  conflict: 409,
  items_changed: 409,
  body_too_large: 413,
  not_json: 415,
  busy: 429,
  database_changed: 500,
  database_newer: 500,
  database_unwritable: 500,
  out_of_memory: 500,
  thread_failed: 500,
  write_failed: 500,
  closed: 503,
  database_unavailable: 503,
  interrupted: 503,
  disk_full: 507,
};

/** The request was understood, and could not be done. A site's fault is no 5xx, which clients would retry blindly. */
const COULD_NOT_BE_DONE = 422;

const OUR_FAULT = "This is a fault in scrapai. The server's log has the cause, under this request's id.";

/** An error that is not a ScrapaiError may tell of the server's insides, so its message stays in the log. */
export function failureOf(error: unknown): HttpFailure {
  if (!(error instanceof ScrapaiError)) return { status: 500, code: "internal", message: OUR_FAULT };
  const { code, message } = error;
  if (error instanceof NotFoundError) return { status: 404, code: "not_found", message };
  if (error instanceof ConfigError) return { status: 400, code, message, problems: error.problems };
  if (error instanceof PageError)
    return { status: code === "private_address" ? 403 : COULD_NOT_BE_DONE, code, message };
  return { status: STATUS_OF[code] ?? COULD_NOT_BE_DONE, code, message };
}
