/** Apart from the use case, so that `--help` can show it without loading that. */
export const LABEL_COUNT = 30;

export const TOKEN_KINDS = ["words", "signs", "whitespace"] as const;
