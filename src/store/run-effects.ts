import type { MissedPages } from "./ledger.ts";

/** What a run did to the items, and what it missed. This costs more to read than its summary. */
export interface RunEffects {
  changes: Record<"new" | "changed" | "removed", number>;
  lost: MissedPages | null;
}
