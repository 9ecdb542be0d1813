// The few arrangements that every view is built from.
import type { ComponentProps, ReactNode } from "react";
import { classes } from "./classes.ts";
import styles from "./layout.module.css";

type Space = 1 | 2 | 3 | 4 | 5 | 6;
type BoxProps = ComponentProps<"div"> & { gap?: Space };

/** One below the other. */
export function Stack({ gap = 4, className, ...rest }: BoxProps) {
  return <div className={classes(styles.stack, className)} style={{ gap: `var(--space-${gap})` }} {...rest} />;
}

/** Side by side, and wrapping where there is no room. */
export function Row({ gap = 2, className, ...rest }: BoxProps) {
  return <div className={classes(styles.row, className)} style={{ gap: `var(--space-${gap})` }} {...rest} />;
}

export function Card({ className, ...rest }: ComponentProps<"div">) {
  return <div className={classes(styles.card, className)} {...rest} />;
}

/** React moves this into the document's head. A view renders exactly one. */
export const DocumentTitle = ({ children }: { children: string }) => <title>{`${children} · scrapai`}</title>;

/** A view's column. `wide` is for two things side by side, and `narrow` for a form or a text. */
export function Page({ width = "usual", children }: { width?: "narrow" | "usual" | "wide"; children: ReactNode }) {
  return <div className={classes(styles.page, styles[width])}>{children}</div>;
}

interface HeadingProps {
  title: ReactNode;
  /** A line under the title. */
  about?: ReactNode;
  actions?: ReactNode;
}

function Heading({ title, about, actions }: HeadingProps) {
  return (
    <div className={styles.heading}>
      <div className={styles.titles}>
        {title}
        {about && <div className={styles.about}>{about}</div>}
      </div>
      {actions && <Row>{actions}</Row>}
    </div>
  );
}

export const PageHeading = ({ title, ...rest }: HeadingProps) => <Heading title={<h1>{title}</h1>} {...rest} />;

export function Section({ title, children, ...rest }: HeadingProps & { children: ReactNode }) {
  return (
    <section className={classes(styles.stack, styles.section)}>
      <Heading title={<h2>{title}</h2>} {...rest} />
      {children}
    </section>
  );
}
