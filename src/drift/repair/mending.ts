// A mending says what has become of one selector of a spider: it works, it is repaired, or no repair can be verified.
import type { Json } from "../../core/article.ts";
import type { Path } from "../../core/difference.ts";
import { isBlank } from "../../core/item.ts";
import type { SelectorEvidence } from "../../selectors/choose.ts";
import { alteredPairs } from "../health/alteration.ts";

export interface SpiderEdit {
  path: Path;
  /** `undefined` removes the key. */
  after: unknown;
}

export const MENDING_STATES = ["working", "repaired", "unverified"] as const;

export interface Mending {
  /** The selector's place in the spider file. */
  path: Path;
  state: (typeof MENDING_STATES)[number];
  /** The present selector gives values that are not the field's, which is worse than giving none. */
  misleads: boolean;
  /** What is wrong with the selector, and then why it could not be repaired. Empty if it works. */
  fault: string;
  edits: SpiderEdit[];
  evidence?: SelectorEvidence | undefined;
  /** A stored value that the new selector gives again. */
  example?: Json | undefined;
}

/** One field on one page. */
export interface FieldReading {
  /** The stored value. */
  wanted: Json;
  /** By the present selector. Nothing if that matches nothing. */
  given: Json | undefined;
}

export const MIN_PAGES_TO_VERIFY = 3;
/** The shares of pages on which a new selector may fail, since some will have been edited after they were stored. */
export const TOLERANCE = { mayMiss: 0.1, mayDiffer: 0.1 };
/** One failure may be an edited page, unless that is the only page. */
const MIN_FAILURES = 2;

/** Judges the present selector. A broken one is `unverified` until `repaired` says otherwise. */
export function judgeSelector(path: Path, field: string, readings: FieldReading[]): Mending {
  const filled = readings.filter(({ wanted }) => !isBlank(wanted));
  const pairs = filled.flatMap(({ wanted, given }) => (isBlank(given) ? [] : { before: wanted, after: given as Json }));
  const missing = filled.length - pairs.length;
  const altered = alteredPairs(field, pairs).length;
  const failures = missing + altered;
  const failsOnHalf = filled.length > 0 && failures * 2 >= filled.length;
  const isBroken = failsOnHalf && failures >= Math.min(MIN_FAILURES, filled.length);
  if (!isBroken) return { path, state: "working", misleads: false, fault: "", edits: [] };
  const fault =
    missing >= altered
      ? `finds nothing on ${missing} of ${filled.length} pages`
      : `finds something else on ${altered} of ${filled.length} pages`;
  return { path, state: "unverified", misleads: altered > 0, fault, edits: [] };
}

/** For a repair that was only checked on the pages, and learned from none of them. */
export function checkedOn(pages: number, agreed = pages): SelectorEvidence {
  return { learned_from: 0, checked_on: pages, agreed };
}

/** `values` are the stored ones. */
export function repaired(
  broken: Mending,
  edits: SpiderEdit[],
  { learned_from, checked_on, agreed }: SelectorEvidence,
  values: Json[],
): Mending {
  return {
    ...broken,
    state: "repaired",
    edits,
    evidence: { learned_from, checked_on, agreed },
    example: values.find((value) => !isBlank(value)),
  };
}

/** The repair of a setting that gives no field's value by itself. */
export function repairedSetting(edit: SpiderEdit, fault: string, evidence: SelectorEvidence): Mending {
  return { path: edit.path, state: "repaired", misleads: false, fault, edits: [edit], evidence };
}
