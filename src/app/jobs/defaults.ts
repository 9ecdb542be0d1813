export const DEFAULT_SHARDS = 1;
export const DEFAULT_JOB_SLOTS = 4;
export const DEFAULT_TIMEZONE = "UTC";

export const WORKER_DEFAULTS = { jobs: 4, lease: 30, metricsHost: "127.0.0.1" } as const;

/** A worker's name becomes part of a PostgreSQL `application_name`, which has 63 ASCII characters. */
export const WORKER_NAME = { pattern: /^[\w.-]{1,40}$/, rule: "Use up to 40 letters, digits, dots and hyphens." };
