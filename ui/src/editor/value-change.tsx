import { WordDiff } from "../design/diff.tsx";
import { valueAsText } from "../reader/fields.ts";

/** Two values that read alike, such as 5 and "5", are shown as JSON. */
export function ValueChange({ before, after }: { before: unknown; after: unknown }) {
  const asText = valueAsText(before) === valueAsText(after) ? JSON.stringify : valueAsText;
  return <WordDiff before={asText(before ?? null)} after={asText(after ?? null)} />;
}
