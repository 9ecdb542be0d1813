import { type ReactNode, useState } from "react";
import type { InputOf, OutputOf, Route } from "../api/client.ts";
import { useChange } from "../api/hooks.ts";
import { Button } from "./button.tsx";
import { Confirm } from "./dialog.tsx";

interface AskingButtonProps<R extends Route> {
  /** The words of both buttons: this one, and the dialog's. */
  action: string;
  variant?: "plain" | "quiet" | "danger";
  question: string;
  route: R;
  input: InputOf<R>;
  onDone?(result: OutputOf<R>): void;
  /** What will be lost. */
  children: ReactNode;
}

/** A button for a change that cannot be undone, which asks first. */
export function AskingButton<R extends Route>(props: AskingButtonProps<R>) {
  const { action, variant, question, route, input, onDone, children } = props;
  const change = useChange(route);
  const [isAsking, setAsking] = useState(false);
  function close(): void {
    setAsking(false);
    change.reset();
  }
  function finish(result: OutputOf<R>): void {
    close();
    onDone?.(result);
  }
  return (
    <>
      <Button variant={variant} onClick={() => setAsking(true)}>
        {action}
      </Button>
      {isAsking && (
        <Confirm
          title={question}
          action={action}
          change={change}
          onConfirm={() => change.mutate(input, { onSuccess: finish })}
          onClose={close}
        >
          {children}
        </Confirm>
      )}
    </>
  );
}
