// What one change did to an item.
import type { ItemVersion } from "../api/routes.d.ts";
import { Badge } from "../design/badge.tsx";
import { WordDiff } from "../design/diff.tsx";
import { Fact, Facts } from "../design/facts.tsx";
import { counted, wordsOf } from "../text/format.ts";
import { valueAsText } from "./fields.ts";

type FieldDiff = ItemVersion["diff"][number];

const TONES = { new: "good", changed: "info", removed: "bad" } as const;
const NAMES = new Map([
  ["content", "Text"],
  ["markdown", "Formatting and links"],
  ["url", "Address"],
]);
const BRIEF_FIELDS = 4;
const BRIEF_PASSAGES = 3;

export const ChangeBadge = ({ change }: Pick<ItemVersion, "change">) => (
  <Badge tone={TONES[change]}>{wordsOf(change)}</Badge>
);

/** The server gives a list or an object as one passage of JSON. */
function readable(passages: string[]): string {
  const text = passages.join("\n");
  try {
    return /^[[{]/.test(text) ? valueAsText(JSON.parse(text)) : text;
  } catch {
    return text;
  }
}

function FieldDifference({ removed, added, limit }: Omit<FieldDiff, "field"> & { limit: number }) {
  if (removed.length + added.length === 0) return <small>Only its spacing differs.</small>;
  const before = removed.slice(0, limit);
  const after = added.slice(0, limit);
  const hidden = Math.max(removed.length, added.length) - limit;
  const readsAlike = readable(before) === readable(after);
  const write = readsAlike ? (passages: string[]) => passages.join("\n") : readable;
  return (
    <>
      <WordDiff before={write(before)} after={write(after)} />
      {hidden > 0 && <small>and {counted(hidden, "more passage")}</small>}
    </>
  );
}

/** `isBrief` shows only the first few fields and passages, and says how many more there are. */
export function Differences({ diff, isBrief }: { diff: FieldDiff[]; isBrief?: boolean }) {
  const shown = isBrief ? diff.slice(0, BRIEF_FIELDS) : diff;
  const limit = isBrief ? BRIEF_PASSAGES : Number.POSITIVE_INFINITY;
  return (
    <>
      <Facts>
        {shown.map(({ field, ...passages }) => (
          <Fact key={field} name={NAMES.get(field) ?? wordsOf(field.replace(/^record\./, ""))}>
            <FieldDifference {...passages} limit={limit} />
          </Fact>
        ))}
      </Facts>
      {shown.length < diff.length && <small>and {counted(diff.length - shown.length, "more field")}</small>}
    </>
  );
}
