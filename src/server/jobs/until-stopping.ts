/**
 * Runs `work` with a signal that fires when either of these does. `AbortSignal.any` would leave a trace of every
 * request on the server's own signal.
 */
export async function untilStopping<T>(
  stopping: AbortSignal,
  request: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const abort = () => controller.abort();
  if (stopping.aborted || request.aborted) abort();
  request.addEventListener("abort", abort);
  stopping.addEventListener("abort", abort);
  try {
    return await work(controller.signal);
  } finally {
    stopping.removeEventListener("abort", abort);
  }
}
