// What one server takes on. docs/server.md lists these.

export const MAX_BODY_BYTES = 16 * 1024 * 1024;
export const MAX_BODY_NESTING = 100;
/** Bodies are read whole, so this bounds the memory that all requests under way may take for them. */
export const MAX_BODY_BYTES_AT_ONCE = 256 * 1024 * 1024;
export const MAX_OPEN_REQUESTS = 1000;
/** Work that may take longer is a job. */
export const MAX_CALL_MS = 120_000;
export const RETRY_AFTER_SECONDS = 5;
/** At a stop, requests under way have this long to finish. */
export const STOP_GRACE_MS = 5000;
