import type { ComponentProps, ReactNode } from "react";
import { formatNumber } from "../text/format.ts";
import { classes } from "./classes.ts";
import styles from "./table.module.css";

/** Takes `thead` and `tbody`. A table that is too wide scrolls inside its frame, from the keyboard too. */
export function Table({ label, className, children }: { label: string; className?: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a part that scrolls must be reachable from the keyboard.
    <section className={styles.frame} aria-label={label} tabIndex={0}>
      <table className={classes(styles.table, className)}>{children}</table>
    </section>
  );
}

export function NumberHeader({ className, ...rest }: ComponentProps<"th">) {
  return <th className={classes(styles.number, className)} {...rest} />;
}

export function NumberCell({ value, className }: { value: number; className?: string }) {
  return <td className={classes(styles.number, value === 0 && styles.zero, className)}>{formatNumber(value)}</td>;
}
