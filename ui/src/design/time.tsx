import { useSyncExternalStore } from "react";
import { formatMoment, formatRelative } from "../text/format.ts";

const TICK_MS = 30_000;

const listeners = new Set<() => void>();
let ticks = 0;
setInterval(() => {
  ticks++;
  for (const listener of listeners) listener();
}, TICK_MS);

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** "5 minutes ago", kept up to date, with the exact time as its tooltip. */
export function Time({ at }: { at: string }) {
  useSyncExternalStore(subscribe, () => ticks);
  return (
    <time dateTime={at} title={formatMoment(at)}>
      {formatRelative(at, Date.now())}
    </time>
  );
}
