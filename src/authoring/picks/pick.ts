// A pick says what a part of a page is for. The way through, which `try-pick.ts` leads:
//
// 1. `page-route.ts` says which callback reads the page, and `other-pages.ts` finds more pages that it reads.
// 2. `propose.ts` finds a selector for the element that was pointed at.
// 3. `place.ts` writes the selector where it takes effect.
// 4. `findings.ts` reads each page with the new definition, as a crawl would.
import { ConfigError } from "../../core/errors.ts";

export const PURPOSES = ["field", "rows", "remove"] as const;
export type Purpose = (typeof PURPOSES)[number];

/** It has one of `element`, `selector` and `drop`. */
export interface Pick {
  purpose: Purpose;
  /** A field's name. For `remove`, the selector whose place it takes. */
  name?: string | undefined;
  /** An index in `Page.elements`. */
  element?: number | undefined;
  selector?: string | undefined;
  drop?: boolean | undefined;
}

export const refusal = (problem: string, fix: string) => new ConfigError({ problem, fix });
