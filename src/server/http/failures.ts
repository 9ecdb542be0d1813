// From any error to a status, a stable code and a sentence. Each protocol writes these in its own shape.
import type { ClientErrorStatusCode, ServerErrorStatusCode } from "hono/utils/http-status";
import { ConfigError, messageOf, NotFoundError, PageError, type Problem, ScrapaiError } from "../../app/index.ts";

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
  private_address: 403,
  not_found: 404,
  method_not_allowed: 405,
  too_slow: 408,
  already_running: 409,
  conflict: 409,
  items_changed: 409,
  not_running: 409,
  copy_expired: 410,
  body_too_large: 413,
  not_json: 415,
  busy: 429,
};

/** These stand for a thing that is not there, as NotFoundError does. */
const NOT_FOUND_CODES = ["no_such_item", "no_such_entry", "spider_missing"];

const UNUSABLE_DATABASE = { status: 500, message: "The server cannot use its database." } as const;
const STOPPING = { status: 503, message: "The work was stopped before its end. Try again shortly." } as const;

/** The faults of the server's machine. Their own messages are for the operator, and name its files and hosts. */
const SERVER_FAULTS: Record<string, { status: ServerErrorStatusCode; message: string }> = {
  internal: { status: 500, message: "This is a fault in scrapai." },
  database_changed: UNUSABLE_DATABASE,
  database_foreign: UNUSABLE_DATABASE,
  database_newer: UNUSABLE_DATABASE,
  database_refused: UNUSABLE_DATABASE,
  database_unreadable: UNUSABLE_DATABASE,
  database_unwritable: UNUSABLE_DATABASE,
  disk_error: UNUSABLE_DATABASE,
  no_driver: UNUSABLE_DATABASE,
  out_of_memory: { status: 500, message: "The work took all of its thread's memory." },
  thread_failed: { status: 500, message: "The work's thread ended early." },
  upload_failed: { status: 500, message: "The server could not upload a file." },
  write_failed: { status: 500, message: "The server could not write a file." },
  closed: STOPPING,
  interrupted: STOPPING,
  database_locked: { status: 503, message: "Another process holds the database. Try again shortly." },
  database_unavailable: { status: 503, message: "The database does not answer. Try again shortly." },
  disk_full: { status: 507, message: "The server's disk is full." },
};

/** The request was understood, and could not be done. A site's fault is no 5xx, which clients would retry blindly. */
const COULD_NOT_BE_DONE = 422;

export function failureOf(error: unknown): HttpFailure {
  const code = error instanceof ScrapaiError ? error.code : "internal";
  const fault = SERVER_FAULTS[code];
  if (fault) return { status: fault.status, code, message: `${fault.message} The server's log has the cause.` };
  const message = messageOf(error);
  if (error instanceof NotFoundError || NOT_FOUND_CODES.includes(code))
    return { status: 404, code: "not_found", message };
  if (error instanceof ConfigError) return { status: 400, code, message, problems: error.problems };
  // A page's reason may have the name of one of our own codes, such as bad_json.
  const isSitesFault = error instanceof PageError && code !== "private_address";
  return { status: isSitesFault ? COULD_NOT_BE_DONE : (STATUS_OF[code] ?? COULD_NOT_BE_DONE), code, message };
}
