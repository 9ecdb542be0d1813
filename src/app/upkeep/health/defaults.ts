/** Apart from `health` itself, so that `--help` loads none of it. */
export const HEALTH_DEFAULTS = { limit: 5, minContentLength: 50 };
