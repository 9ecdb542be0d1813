import type { Verdict } from "./harness.ts";
import { peakGrowth } from "./peak-growth.ts";

export function memory(): Promise<Verdict[]> {
  return peakGrowth("peak memory for 50,000 pages, against 5,000", { kind: "generated", pages: 5000, itemsPerPage: 1 });
}
