// Finds another selector for a field, on pages whose right values are known, or says why there is none.
import type { Json } from "../../core/article.ts";
import { isBlank } from "../../core/item.ts";
import { contains, textPieces } from "../../html/tree.ts";
import { learnSelector, type SelectorExample } from "../../selectors/choose.ts";
import { textsIn } from "../../selectors/directive-fields.ts";
import { type Fit, type KnownText, learnFitting } from "../../selectors/fit.ts";
import { squeezed } from "../../selectors/likeness.ts";
import { type Mending, MIN_PAGES_TO_VERIFY, TOLERANCE } from "./mending.ts";

function differBetweenPages(values: Json[]): boolean {
  return new Set(values.filter((value) => !isBlank(value)).map((value) => JSON.stringify(value))).size > 1;
}

/** Elements inside one another count as one place. */
function isInOnePlace(examples: SelectorExample[]): boolean {
  const [first, ...others] = examples.find(({ isEmpty }) => !isEmpty)?.anchors() ?? [];
  return first !== undefined && others.every((other) => contains(first, other) || contains(other, first));
}

/** `values` are the stored ones, one for each example. `words` are those that a selector for this field is likely to have. */
export function relearn(examples: SelectorExample[], values: Json[], words: RegExp, texts: KnownText[] = []): Fit {
  // The pages cannot tell apart two places that always hold the same value, so then only its name can vouch for a selector.
  const isAmbiguous = !differBetweenPages(values) && !isInOnePlace(examples);
  const accepts = isAmbiguous ? (css: string) => words.test(css) : undefined;
  return learnFitting(examples, texts, (remaining) => learnSelector(remaining, { words, ...TOLERANCE, accepts }));
}

/** A value may be on the page although no element holds just that. */
function isShown({ root, anchors }: SelectorExample, value: Json): boolean {
  if (anchors().length > 0) return true;
  const pageText = squeezed(textPieces(root).join(""));
  const lines = textsIn(value).flatMap((text) => text.split("\n"));
  return lines.every((line) => pageText.includes(squeezed(line)));
}

function whyUnverified(examples: SelectorExample[], values: Json[], misfit: string | undefined): string {
  const filled = examples.filter(({ isEmpty }) => !isEmpty).length;
  if (filled < MIN_PAGES_TO_VERIFY) return `it takes ${MIN_PAGES_TO_VERIFY} stored pages to verify another`;
  const showing = examples.filter((example, page) => !example.isEmpty && isShown(example, values[page] ?? null)).length;
  if (showing === 0) return "none of them still shows the stored value";
  if (showing * 2 < filled) return `only ${showing} of them still ${showing > 1 ? "show" : "shows"} the stored value`;
  if (misfit) return `no element holds just the stored text: ${misfit}`;
  return "no selector gives just the stored values on them all";
}

/** Adds to a broken selector's fault why `relearn` found no other. */
export function unverified(broken: Mending, examples: SelectorExample[], values: Json[], misfit?: string): Mending {
  return { ...broken, fault: `${broken.fault}, and ${whyUnverified(examples, values, misfit)}` };
}
