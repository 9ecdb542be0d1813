// What a health check has found, and what it looked at.
import type { ItemValues } from "../../core/item.ts";
import type { ReasonCode } from "../../core/outcomes.ts";
import type { RunRecord } from "../../store/store.ts";
import type { PastItem } from "./history.ts";
import type { PageVisit } from "./sample.ts";

export const HEALTH_CHECKS = [
  "schema_coverage",
  "crawling",
  "extraction",
  "drift",
  "access",
  "quiet",
  "coverage",
  "loss",
] as const;

export interface HealthFinding {
  check: (typeof HEALTH_CHECKS)[number];
  /** The field that it is about, or else `source`, `yield`, `rows`, `key` or `next`. */
  field?: string;
  message: string;
}

/** A spider is `broken` if it fails for a fault of its own file, or has no history to say that it ever worked. */
export const DIAGNOSES = ["healthy", "redesign", "broken", "quiet", "incomplete", "outage", "block"] as const;

export type Diagnosis = (typeof DIAGNOSES)[number];

/** A page of a callback with `rows`. */
export interface RowPageFigures {
  url: string;
  callback: string;
  /** Its stored rows that are not removed. */
  stored: number;
  /** Null if the check did not fetch it. */
  rows: number | null;
  /** Why some or all of its rows give no item, and the fix. */
  reason: ReasonCode | null;
  message: string | null;
  advice: string | null;
}

export interface Checkup {
  diagnosis: Diagnosis;
  findings: HealthFinding[];
  visits: PageVisit[];
  history: PastItem[];
  rowPages: RowPageFigures[];
  /** Some of the stored rows, which `history` leaves out. */
  storedRows: ItemValues[];
  /** Newest first. */
  runs: RunRecord[];
}
