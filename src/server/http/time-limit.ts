import { ScrapaiError } from "../../app/index.ts";

/** Runs `work` with a signal that fires when `outer` does, or after `limitMs`. @throws ScrapaiError `too_slow` */
export async function withinTime<T>(
  limitMs: number,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const abort = () => controller.abort(outer.reason);
  const tooSlow = () => new ScrapaiError("too_slow", `The work was stopped after ${limitMs / 1000} s.`);
  let hasRunOut = false;
  const timer = setTimeout(() => {
    hasRunOut = true;
    controller.abort();
  }, limitMs);
  if (outer.aborted) abort();
  outer.addEventListener("abort", abort);
  try {
    const result = await work(controller.signal);
    // Some work ends quietly at its signal, and what it has by then is only a part.
    if (hasRunOut) throw tooSlow();
    return result;
  } catch (error) {
    throw hasRunOut ? tooSlow() : error;
  } finally {
    clearTimeout(timer);
    outer.removeEventListener("abort", abort);
  }
}
