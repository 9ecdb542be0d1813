import { Check, Copy } from "lucide-react";
import { useRef, useState } from "react";
import { Button } from "./button.tsx";
import styles from "./copyable.module.css";

/** A text to paste elsewhere, such as an address or a secret. */
export function Copyable({ label, text }: { label: string; text: string }) {
  const input = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState<string>();
  // `navigator.clipboard` is missing where the page comes over plain HTTP from another machine.
  function copy(): void {
    input.current?.select();
    if (document.execCommand("copy")) setCopied(text);
  }
  return (
    <div className={styles.copyable}>
      <input ref={input} aria-label={label} readOnly value={text} />
      <Button icon={copied === text ? Check : Copy} onClick={copy}>
        {copied === text ? "Copied" : "Copy"}
      </Button>
    </div>
  );
}
