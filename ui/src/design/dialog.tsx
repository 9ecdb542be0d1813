// Dialogs. One is open for as long as it is rendered, and the browser keeps the focus inside it.
import { X } from "lucide-react";
import { type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { Button } from "./button.tsx";
import { classes } from "./classes.ts";
import styles from "./dialog.module.css";
import { Row } from "./layout.tsx";
import { Failure } from "./states.tsx";

interface DialogProps {
  title: string;
  isWide?: boolean;
  onClose(): void;
  children: ReactNode;
}

export function Dialog({ title, isWide, onClose, children }: DialogProps) {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    // Closing it before it is removed gives the focus back to what opened it.
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      className={classes(styles.dialog, isWide && styles.wide)}
      aria-labelledby={titleId}
      onCancel={(event) => {
        event.preventDefault();
        event.stopPropagation();
        onClose();
      }}
    >
      <h2 id={titleId}>{title}</h2>
      {children}
      <Button className={styles.close} variant="quiet" icon={X} label="Close" onClick={onClose} />
    </dialog>
  );
}

/** A dialog's buttons, with the main one last. */
export const DialogActions = ({ children }: { children: ReactNode }) => (
  <Row className={styles.actions}>{children}</Row>
);

interface ConfirmProps extends DialogProps {
  /** The button's words, which say what will happen: "Delete spider". */
  action: string;
  isHarmless?: boolean;
  /** From `useChange`, for its progress and its failure. */
  change?: { isPending: boolean; error: Error | null };
  onConfirm(): void;
}

/** Asks before a change, as a dangerous one unless it `isHarmless`. The focus starts on Cancel. */
export function Confirm({ action, isHarmless, change, onConfirm, children, ...dialog }: ConfirmProps) {
  return (
    <Dialog {...dialog}>
      <div>{children}</div>
      <Failure error={change?.error} />
      <DialogActions>
        <Button onClick={dialog.onClose}>Cancel</Button>
        <Button variant={isHarmless ? "primary" : "danger"} isBusy={change?.isPending} onClick={onConfirm}>
          {action}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
