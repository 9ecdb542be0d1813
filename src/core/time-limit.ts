import { createContext, Script } from "node:vm";
import { codeOf, PageError } from "./errors.ts";
import { MAX_PAGE_WORK_MS } from "./limits.ts";

export const TIMED_OUT = Symbol("timed out");

let sandbox: { work?: (() => unknown) | undefined } | undefined;
const callWork = new Script("work()");

/**
 * Runs synchronous code and cuts it off after `ms`. A `vm` timeout is the only thing in Node that can stop a
 * backtracking regex or a runaway loop in the same thread. Calls may nest.
 */
export function withinTime<T>(ms: number, work: () => T): T | typeof TIMED_OUT {
  sandbox ??= createContext({});
  sandbox.work = work;
  try {
    return callWork.runInContext(sandbox, { timeout: ms, displayErrors: false }) as T;
  } catch (error) {
    if (codeOf(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT") return TIMED_OUT;
    throw error;
  } finally {
    sandbox.work = undefined;
  }
}

/** @throws PageError if the work on one page passes its limit */
export function withinPageTime<T>(work: () => T): T {
  const result = withinTime(MAX_PAGE_WORK_MS, work);
  if (result === TIMED_OUT) throw new PageError("too_slow", `reading the page took over ${MAX_PAGE_WORK_MS / 1000} s`);
  return result;
}
