import { applyPatch, structuredPatch } from "diff";

/** Changes that are closer together than this many lines count as clashing. */
const CONTEXT_LINES = 2;
const MAX_EDITS = 2000;

const withLastLineEnd = (text: string) => (text.endsWith("\n") ? text : `${text}\n`);

function withChanges(from: string, to: string, target: string): string | false {
  const patch = structuredPatch("", "", from, to, "", "", { context: CONTEXT_LINES, maxEditLength: MAX_EDITS });
  return patch !== undefined && applyPatch(target, patch);
}

/** The text with both sides' changes, or undefined if they clash. */
export function merged(texts: { base: string; mine: string; theirs: string }): string | undefined {
  const base = withLastLineEnd(texts.base);
  const mine = withLastLineEnd(texts.mine);
  const theirs = withLastLineEnd(texts.theirs);
  const both = withChanges(base, theirs, mine);
  // A patch can also fit at a place that only looks like its own. The two orders then disagree.
  return both !== false && both === withChanges(base, mine, theirs) ? both : undefined;
}
