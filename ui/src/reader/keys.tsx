// The reader's keys, and the dialog that lists them.
import { useNavigate } from "@tanstack/react-router";
import { Keyboard } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { Button } from "../design/button.tsx";
import { Dialog } from "../design/dialog.tsx";
import { Fact, Facts } from "../design/facts.tsx";
import styles from "./keys.module.css";

const TAKES_TEXT = "input:not([type=checkbox]), textarea, select, [contenteditable]";

const KEYS = [
  { keys: ["j"], does: "Next item, in a list or from within an item" },
  { keys: ["k"], does: "Previous item" },
  { keys: ["o", "Enter"], does: "Open the item" },
  { keys: ["v"], does: "Open its page on the site, in a new tab" },
  { keys: ["u"], does: "Back to the list" },
  { keys: ["/"], does: "Search" },
  { keys: ["Esc"], does: "Leave the search box" },
  { keys: ["?"], does: "Show these keys" },
];

/** No key fires while the user types, or a dialog is open. */
export function useKeys(actions: Record<string, () => unknown>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[event.key];
    const isCommand = event.ctrlKey || event.metaKey || event.altKey;
    const isTyping = event.target instanceof Element && event.target.matches(TAKES_TEXT);
    if (!action || isCommand || isTyping || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}

export function openOriginal(url: string | undefined): void {
  if (url && /^https?:\/\//i.test(url)) open(url, "_blank", "noreferrer");
}

/** A search box's `onKeyDown`: Enter and Escape hand the keys back to the list, and keep what was typed. */
export function leaveBox(event: React.KeyboardEvent<HTMLInputElement>): void {
  const isLeaving = event.key === "Escape" || event.key === "Enter";
  if (!isLeaving || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.blur();
}

/** Each of the reader's views has one. It also gives the view `?` and `/`. */
export function KeysButton() {
  const navigate = useNavigate();
  const [isOpen, setOpen] = useState(false);
  function search(): void {
    const box = document.querySelector<HTMLInputElement>("main input[type=search]");
    if (!box) navigate({ to: "/search" });
    box?.focus();
    box?.select();
  }
  useKeys({ "?": () => setOpen(true), "/": search });
  return (
    <>
      <Button
        className={styles.button}
        variant="quiet"
        icon={Keyboard}
        label="Keyboard shortcuts"
        onClick={() => setOpen(true)}
      />
      {isOpen && (
        <Dialog title="Keyboard shortcuts" onClose={() => setOpen(false)}>
          <Facts>
            {KEYS.map(({ keys, does }) => (
              <Fact key={does} name={keys.flatMap((key) => [<kbd key={key}>{key}</kbd>, " "])}>
                {does}
              </Fact>
            ))}
          </Facts>
        </Dialog>
      )}
    </>
  );
}
