import { QueryClient } from "@tanstack/react-query";
import { ApiError } from "./client.ts";

/** A read that failed for one of these waits until the server is back, or the user has signed in. */
const CODES_TO_WAIT_OUT = ["server_gone", "unauthorized"];
const PASSING_CODES = ["busy", "database_locked", "database_unavailable", "interrupted", "closed"];
const MAX_RETRIES = 3;
const RETRY_DELAY_MS = 500;

function shouldRetry(failures: number, error: Error): boolean {
  if (!(error instanceof ApiError)) return false;
  return failures < MAX_RETRIES && [...CODES_TO_WAIT_OUT, ...PASSING_CODES].includes(error.code);
}

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { retry: shouldRetry, retryDelay: RETRY_DELAY_MS },
    // A change fails at once while the server is gone. If it waited, it would happen later, when nobody expects it.
    mutations: { networkMode: "always" },
  },
});
