import { useState } from "react";

/**
 * Unsaved work, which outlives a reload of its tab. It is undefined while there is none.
 * The key is read once, so give the component a React `key` that changes with it.
 */
export function useDraft<Draft>(key: string): [Draft | undefined, (draft: Draft | undefined) => void] {
  const [draft, setDraft] = useState<Draft | undefined>(
    () => JSON.parse(sessionStorage.getItem(key) ?? "null") ?? undefined,
  );
  function keep(latest: Draft | undefined): void {
    setDraft(latest);
    if (latest === undefined) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, JSON.stringify(latest));
  }
  return [draft, keep];
}
