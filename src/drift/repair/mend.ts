// Judges one field's selector on pages whose right values are known, and finds another if it is broken.
import type { Json } from "../../core/article.ts";
import type { Path } from "../../core/difference.ts";
import { isBlank } from "../../core/item.ts";
import { contains, textPieces } from "../../html/tree.ts";
import { type Evidence, type Example, learnSelector } from "../../selectors/choose.ts";
import { textsIn } from "../../selectors/directive-fields.ts";
import { type Fit, type KnownText, learnFitting } from "../../selectors/fit.ts";
import { squeezed } from "../../selectors/likeness.ts";
import { alteredPairs } from "../health/alteration.ts";

export interface Edit {
  path: Path;
  /** `undefined` removes the key. */
  after: unknown;
}

export interface Mending {
  /** Its place in the spider file. */
  path: Path;
  state: "working" | "repaired" | "unverified";
  /** It gives values that are not the field's, which is worse than giving none. */
  misleads: boolean;
  /** What is wrong with it, and then why it could not be repaired. */
  fault: string;
  edits: Edit[];
  evidence?: Evidence | undefined;
  /** A value that the new selector reproduces. */
  example?: Json | undefined;
}

export interface Reading {
  wanted: Json;
  /** By the present selector; nothing if it matches nothing. */
  given: Json | undefined;
}

export const MIN_PAGES = 3;
/** Some pages will have been edited since they were stored. */
export const TOLERANCE = { mayMiss: 0.1, mayDiffer: 0.1 };

export function judge(path: Path, name: string, readings: Reading[]): Mending {
  const filled = readings.filter(({ wanted }) => !isBlank(wanted));
  const pairs = filled.flatMap(({ wanted, given }) => (isBlank(given) ? [] : { before: wanted, after: given as Json }));
  const [missing, altered] = [filled.length - pairs.length, alteredPairs(name, pairs).length];
  const isBroken =
    filled.length > 0 && (missing + altered) * 2 >= filled.length && missing + altered >= Math.min(2, filled.length);
  const fault =
    missing >= altered
      ? `finds nothing on ${missing} of ${filled.length} pages`
      : `finds something else on ${altered} of ${filled.length} pages`;
  return {
    path,
    state: isBroken ? "unverified" : "working",
    misleads: isBroken && altered > 0,
    fault: isBroken ? fault : "",
    edits: [],
  };
}

/** A value that is the same on every page could be anywhere, so it must be in one place alone, or one named for it. */
function guardFor(examples: Example[], values: Json[], words: RegExp): ((css: string) => boolean) | undefined {
  if (new Set(values.filter((value) => !isBlank(value)).map((value) => JSON.stringify(value))).size > 1)
    return undefined;
  const [first, ...others] = examples.find(({ isEmpty }) => !isEmpty)?.anchors() ?? [];
  return first && others.every((other) => contains(first, other) || contains(other, first))
    ? undefined
    : (css) => words.test(css);
}

export function relearn(examples: Example[], values: Json[], words: RegExp, texts: KnownText[] = []): Fit {
  const demands = { words, ...TOLERANCE, accepts: guardFor(examples, values, words) };
  return learnFitting(examples, texts, (remaining) => learnSelector(remaining, demands));
}

export function repaired(
  mending: Mending,
  edits: Edit[],
  { learned_from, checked_on, agreed }: Evidence,
  values: Json[],
): Mending {
  return {
    ...mending,
    state: "repaired",
    edits,
    evidence: { learned_from, checked_on, agreed },
    example: values.find((value) => !isBlank(value)),
  };
}

/** A value may be on the page although no element holds just that. */
function isShown({ root, anchors }: Example, value: Json): boolean {
  const text = squeezed(textPieces(root).join(""));
  return (
    anchors().length > 0 ||
    textsIn(value).every((part) => part.split("\n").every((line) => text.includes(squeezed(line))))
  );
}

export function unverified(mending: Mending, examples: Example[], values: Json[], misfit?: string): Mending {
  const filled = examples.filter(({ isEmpty }) => !isEmpty);
  const showing = examples.filter(
    (example, index) => !example.isEmpty && isShown(example, values[index] ?? null),
  ).length;
  const why =
    filled.length < MIN_PAGES
      ? `it takes ${MIN_PAGES} stored pages to verify another`
      : showing * 2 < filled.length
        ? `${showing === 0 ? "none" : `only ${showing}`} of them still ${showing > 1 ? "show" : "shows"} the stored value`
        : misfit
          ? `no element holds just the stored text: ${misfit}`
          : "no selector gives just the stored values on them all";
  return { ...mending, fault: `${mending.fault}, and ${why}` };
}
