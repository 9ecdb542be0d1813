import type { ReactNode } from "react";
import styles from "./badge.module.css";
import { classes } from "./classes.ts";
import { type Tone, toneClass } from "./tone.ts";

/** A state in a word or two. The colour only repeats what the words say. */
export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }) {
  return <span className={classes(styles.badge, toneClass(tone))}>{children}</span>;
}
