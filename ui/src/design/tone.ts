import styles from "./tone.module.css";

export type Tone = "neutral" | "good" | "warning" | "bad" | "info";

/** A class that sets `--tone` and `--tone-ground`. */
export const toneClass = (tone: Tone) => styles[tone];
