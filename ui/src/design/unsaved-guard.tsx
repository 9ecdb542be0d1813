import { useBlocker } from "@tanstack/react-router";
import { Confirm } from "./dialog.tsx";

/** Asks before the view is left or the tab is closed. A change of the view's own filters passes. */
export function UnsavedGuard({ hasEdits, onDiscard }: { hasEdits: boolean; onDiscard?(): void }) {
  const blocker = useBlocker({
    shouldBlockFn: ({ current, next }) => current.pathname !== next.pathname,
    disabled: !hasEdits,
    withResolver: true,
  });
  if (blocker.status !== "blocked") return null;
  const leave = () => {
    onDiscard?.();
    blocker.proceed();
  };
  return (
    <Confirm title="Leave without saving?" action="Discard changes" onConfirm={leave} onClose={blocker.reset}>
      Your changes have not been saved.
    </Confirm>
  );
}
