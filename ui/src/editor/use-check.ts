import type { OutputOf } from "../api/client.ts";
import { useRead } from "../api/hooks.ts";
import { useSettled } from "../text/use-settled.ts";

export interface Check {
  /** The latest answer. While `isCurrent` is false, it is for an earlier text. */
  result: OutputOf<"POST /spiders/{spider}/check"> | undefined;
  isCurrent: boolean;
  /** Why the text could not be checked. */
  error: Error | null;
}

/** The server's problems and warnings for a spider's text, asked for whenever typing pauses. */
export function useCheck(key: { spider: string; project: string | undefined }, text: string): Check {
  const settled = useSettled(text);
  const query = useRead("POST /spiders/{spider}/check", { ...key, text: settled }, { keepsLast: true });
  const isCurrent = settled === text && query.isSuccess && !query.isPlaceholderData && !query.isFetching;
  return { result: query.data, isCurrent, error: query.error };
}
