import { createLink } from "@tanstack/react-router";
import { type ComponentProps, type ReactNode, useEffect, useRef } from "react";
import styles from "./tabs.module.css";

/** Each tab is a link, so that each view has an address. */
export function Tabs({ label, children }: { label: string; children: ReactNode }) {
  const strip = useRef<HTMLElement>(null);
  // On a narrow screen the current tab may lie beyond the edge.
  useEffect(() => {
    const current = strip.current?.querySelector<HTMLElement>("[aria-current]");
    if (current) strip.current?.scrollTo({ left: current.offsetLeft - current.offsetWidth });
  }, []);
  return (
    <nav ref={strip} className={styles.tabs} aria-label={label}>
      {children}
    </nav>
  );
}

export const Tab = createLink((props: ComponentProps<"a">) => <a {...props} className={styles.tab} />);
