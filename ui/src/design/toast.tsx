// A short line that says that something was done. A failure is shown where it happened, and stays.
import { Check } from "lucide-react";
import { useEffect, useState } from "react";
import styles from "./toast.module.css";

const SHOWN_MS = 4000;

let show: ((toast: { text: string }) => void) | undefined;

export const toast = (text: string) => show?.({ text });

export function Toasts() {
  const [latest, setLatest] = useState<{ text: string }>();
  useEffect(() => {
    show = setLatest;
    if (!latest) return;
    const timer = setTimeout(() => setLatest(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [latest]);
  return (
    <div role="status">
      {latest && (
        <p className={styles.toast}>
          <Check />
          {latest.text}
        </p>
      )}
    </div>
  );
}
