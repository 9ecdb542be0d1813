// What a health check has found, and what it looked at.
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
  /** The field that it is about, or else `source` or `yield`. */
  field?: string;
  message: string;
}

/** A spider is `broken` if it fails for a fault of its own file, or has no history to say that it ever worked. */
export const DIAGNOSES = ["healthy", "redesign", "broken", "quiet", "incomplete", "outage", "block"] as const;

export type Diagnosis = (typeof DIAGNOSES)[number];

export interface Checkup {
  diagnosis: Diagnosis;
  findings: HealthFinding[];
  visits: PageVisit[];
  history: PastItem[];
  /** Newest first. */
  runs: RunRecord[];
}
