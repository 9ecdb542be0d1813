// V8's flags for the suite's processes, which save CPU time and change no result.

/**
 * A test runs most code too briefly to repay its optimising, so V8 is told to wait about fifteen times as long.
 * Later versions of Node have dropped this flag.
 */
export const OPTIMISE_LATE = process.versions.node.startsWith("20.") ? ["--interrupt-budget=1000000"] : [];

/** Hundreds of processes run for a second each, too briefly to gain by collecting garbage early. */
export const SHORT_LIVED = [...OPTIMISE_LATE, "--min-semi-space-size=32", "--initial-old-space-size=200"];
