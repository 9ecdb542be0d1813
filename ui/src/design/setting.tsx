import type { ReactNode } from "react";
import { Stack } from "./layout.tsx";
import styles from "./setting.module.css";

/** One topic of a page of settings: what it is for on the left, and its controls on the right. */
export function Setting({ title, about, children }: { title: string; about: ReactNode; children: ReactNode }) {
  return (
    <section className={styles.setting} aria-label={title}>
      <div>
        <h2>{title}</h2>
        <p>{about}</p>
      </div>
      <Stack gap={3}>{children}</Stack>
    </section>
  );
}
