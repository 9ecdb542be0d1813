// Finds what a browser should wait for on a site whose pages are built by scripts.
import type { Page } from "../../html/page.ts";
import { firstMatch } from "../../selectors/custom-fields.ts";
import type { SampledUrl } from "../pages/profile.ts";

const COMMON_CANDIDATES = ["article p", "main p", "h1"];

const has = (page: Page | undefined, css: string) => page !== undefined && firstMatch(css, page) !== undefined;

/** One that every rendered page has, and that none has before its scripts have run. */
export function waitSelectorFor(rendered: readonly SampledUrl[], ownSelectors: readonly string[]): string | undefined {
  // A container is often there before its text, so what lies within it comes first.
  const withinOwn = ownSelectors.flatMap((css) => [`${css} p`, `${css} h1`]);
  const visible = [...withinOwn, ...ownSelectors, ...COMMON_CANDIDATES].filter((css) => !css.startsWith("meta"));
  return visible.find((css) => rendered.every(({ profile, shell }) => has(profile?.page, css) && !has(shell, css)));
}
