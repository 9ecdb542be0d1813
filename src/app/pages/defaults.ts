/** Apart from the use cases, so that `--help` can show them without loading any. */
export const PAGE_DEFAULTS = { contentPreview: 300, screens: 2 };
