// What the commands' help needs of these use cases, apart from them so that `--help` loads none.

export const HEALTH_DEFAULTS = { limit: 5, minContentLength: 50 };

/** How many stored pages of each kind of item a repair fetches. */
export const REPAIR_PAGES = { default: 12, min: 3 };
