import { describeLostPages } from "../app/index.ts";
import type { LostPages } from "../core/left-out.ts";
import { oneLine } from "./terminal.ts";

/** Gives no lines when no page lost much. */
export function lostPageLines(lost: LostPages): string[] {
  const { heading, lines } = describeLostPages(lost);
  return lost.count === 0 ? [] : [heading, ...lines.map((line) => `  ${oneLine(line)}`)];
}
