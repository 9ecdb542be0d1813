import type { LucideIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { InputOf, OutputOf, Route } from "../api/client.ts";
import { useChange } from "../api/hooks.ts";
import { Button } from "./button.tsx";
import { Confirm } from "./dialog.tsx";

interface AskingButtonProps<R extends Route> {
  /** The words of the dialog's button, and of this one unless it has a `label`. */
  action: string;
  label?: string;
  icon?: LucideIcon;
  /** Whether the change can be undone. */
  isHarmless?: boolean;
  variant?: "plain" | "quiet" | "danger";
  question: string;
  route: R;
  input: InputOf<R>;
  onDone?(result: OutputOf<R>): void;
  /** What will change or be lost. */
  children: ReactNode;
}

/** A button that asks before it makes its change. */
export function AskingButton<R extends Route>(props: AskingButtonProps<R>) {
  const { action, label = action, icon, isHarmless, variant, question, route, input, onDone, children } = props;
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
      <Button variant={variant} icon={icon} onClick={() => setAsking(true)}>
        {label}
      </Button>
      {isAsking && (
        <Confirm
          title={question}
          action={action}
          isHarmless={isHarmless}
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
