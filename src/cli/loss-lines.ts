import { describeLostPages, type LostPages } from "../core/left-out.ts";
import { oneLine } from "./terminal.ts";

/** Nothing when no page lost much. */
export function lostPageLines(lost: LostPages): string[] {
  const { heading, lines } = describeLostPages(lost);
  return lost.count === 0 ? [] : [heading, ...lines.map((line) => `  ${oneLine(line)}`)];
}
