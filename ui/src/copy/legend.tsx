import { classes } from "../design/classes.ts";
import { toneClass } from "../design/tone.ts";
import { counted, formatNumber } from "../text/format.ts";
import styles from "./legend.module.css";
import type { Fate } from "./marks.ts";

const ENTRIES = [
  { fate: "kept", tone: "good", label: "Kept" },
  { fate: "lost", tone: "bad", label: "Left out, but looks like the article" },
  { fate: "dropped", tone: "warning", label: "Left out" },
  { fate: "navigation", tone: "neutral", label: "Navigation" },
] as const;

/** Each fate as it is marked in the page, with its number of blocks. */
export function Legend({ counts, hasOutlines }: { counts: Record<Fate, number>; hasOutlines: boolean }) {
  return (
    <ul className={styles.legend} aria-label="Blocks of text">
      {ENTRIES.filter(({ fate }) => fate !== "lost" || counts.lost > 0).map(({ fate, tone, label }) => (
        <li key={fate} title={counted(counts[fate], "block")}>
          <span className={classes(styles.sample, styles[fate], toneClass(tone))} aria-hidden>
            Aa
          </span>
          {label} <b>{formatNumber(counts[fate])}</b>
        </li>
      ))}
      {hasOutlines && (
        <li>
          <span className={classes(styles.sample, styles.outlined, toneClass("good"))} aria-hidden>
            Aa
          </span>
          Its link, attribute or formula is kept
        </li>
      )}
    </ul>
  );
}
