import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { classes } from "./classes.ts";
import styles from "./notice.module.css";
import { type Tone, toneClass } from "./tone.ts";

const ICONS = { neutral: Info, info: Info, good: CircleCheck, warning: TriangleAlert, bad: CircleAlert };

interface NoticeProps {
  tone?: Tone;
  title?: ReactNode;
  /** What the user can do about it. */
  actions?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone = "neutral", title, actions, children }: NoticeProps) {
  const Icon = ICONS[tone];
  return (
    <div className={classes(styles.notice, toneClass(tone))} role={tone === "bad" ? "alert" : "status"}>
      <Icon />
      <div className={styles.text}>
        {title && <strong>{title}</strong>}
        {children && <div>{children}</div>}
      </div>
      {actions && <div className={styles.actions}>{actions}</div>}
    </div>
  );
}
