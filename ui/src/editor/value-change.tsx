import { WordDiff } from "../design/diff.tsx";
import { Fact, Facts } from "../design/facts.tsx";
import { valueAsText } from "../reader/fields.ts";

interface Values {
  before: unknown;
  after: unknown;
}

/** They change whenever an article's text does, and would only tell the same again. */
const MADE_OF_CONTENT = ["fingerprint", "markdown"];

/** Whether a changed field is worth showing, among all those that have changed. */
export const tellsMore = (name: string, changed: string[]) =>
  !MADE_OF_CONTENT.includes(name) || !changed.includes("content");

/** Two values that read alike, such as 5 and "5", are shown as JSON. */
export function ValueChange({ before, after }: Values) {
  const asText = valueAsText(before) === valueAsText(after) ? JSON.stringify : valueAsText;
  return <WordDiff before={asText(before ?? null)} after={asText(after ?? null)} />;
}

/** Excerpts are cut at one length, so a diff of them would mark text that has only moved up as added. */
export function ExcerptChange({ before, after }: Values) {
  const areCut = [before, after].some((value) => typeof value === "string" && value.endsWith("…"));
  if (!areCut || !before || !after) return <ValueChange before={before} after={after} />;
  return (
    <Facts>
      <Fact name="Before">
        <bdi>{valueAsText(before)}</bdi>
      </Fact>
      <Fact name="After">
        <bdi>{valueAsText(after)}</bdi>
      </Fact>
    </Facts>
  );
}
