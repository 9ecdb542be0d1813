// Two texts, with what was removed and added marked. Both are given, since the server sends values and not diffs.
import { type ChangeObject, diffLines, diffWordsWithSpace } from "diff";
import { useMemo } from "react";
import { counted } from "../text/format.ts";
import { classes } from "./classes.ts";
import styles from "./diff.module.css";

interface Texts {
  before: string;
  after: string;
}
type Part = Pick<ChangeObject<string>, "value" | "added" | "removed">;

/** Texts that need more edits than this are slow to compare, and are shown as replaced whole. */
const LIMIT = { maxEditLength: 2000 };
const CONTEXT_LINES = 3;
const CONTEXT_CHARS = 120;

const replacedWhole = ({ before, after }: Texts): Part[] => [
  { value: before, removed: true, added: false },
  { value: after, removed: false, added: true },
];

/** Each part with a key, since the same text can occur twice. */
const numbered = (parts: Part[]) => parts.map((part, key) => ({ ...part, key }));

/** Changed words with only spaces between them read as one phrase removed and one added, not as two interleaved. */
function inPhrases(parts: Part[]): Part[] {
  const phrases: Part[] = [];
  let run = { before: "", after: "" };
  function endRun(): void {
    phrases.push(...replacedWhole(run).filter(({ value }) => value !== ""));
    run = { before: "", after: "" };
  }
  for (const [at, part] of parts.entries()) {
    const isSpaceWithin = /^ +$/.test(part.value) && at > 0 && at < parts.length - 1;
    if (part.added || part.removed || isSpaceWithin) {
      if (!part.added) run.before += part.value;
      if (!part.removed) run.after += part.value;
    } else {
      endRun();
      phrases.push(part);
    }
  }
  endRun();
  return phrases;
}

function withoutMiddle(text: string): string {
  const isShort = text.length < 3 * CONTEXT_CHARS;
  return isShort ? text : `${text.slice(0, CONTEXT_CHARS)} […] ${text.slice(-CONTEXT_CHARS)}`;
}

/** For prose and values: word by word, with long unchanged stretches cut. */
export function WordDiff({ before, after }: Texts) {
  const parts = useMemo(
    () => numbered(inPhrases(diffWordsWithSpace(before, after, LIMIT) ?? replacedWhole({ before, after }))),
    [before, after],
  );
  return (
    <div className={classes(styles.diff, styles.words)} dir="auto">
      {parts.map(({ key, value, added, removed }) => {
        if (added) return <ins key={key}>{value}</ins>;
        return removed ? <del key={key}>{value}</del> : withoutMiddle(value);
      })}
    </div>
  );
}

const linesOf = (text: string) => text.replace(/\n$/, "").split("\n");

function ChangedLines({ as: Mark, text }: { as: "ins" | "del"; text: string }) {
  return Array.from(linesOf(text).entries(), ([number, line]) => <Mark key={number}>{`${line}\n`}</Mark>);
}

function UnchangedLines({ text }: { text: string }) {
  const lines = linesOf(text);
  const hidden = lines.length - 2 * CONTEXT_LINES;
  if (hidden <= 1) return <div>{text}</div>;
  return (
    <>
      <div>{lines.slice(0, CONTEXT_LINES).join("\n")}</div>
      <div className={styles.gap}>{counted(hidden, "unchanged line")}</div>
      <div>{lines.slice(-CONTEXT_LINES).join("\n")}</div>
    </>
  );
}

/** For a spider's text: line by line. */
export function LineDiff({ before, after }: Texts) {
  const parts = useMemo(
    () => numbered(diffLines(before, after, LIMIT) ?? replacedWhole({ before, after })),
    [before, after],
  );
  return (
    <div className={classes(styles.diff, styles.lines)} dir="ltr">
      {parts.map(({ key, value, added, removed }) => {
        if (!added && !removed) return <UnchangedLines key={key} text={value} />;
        return <ChangedLines key={key} as={added ? "ins" : "del"} text={value} />;
      })}
    </div>
  );
}
