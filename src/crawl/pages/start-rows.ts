// A rule for `?page=2` and on does not take the listing's first page, whose rows would then be missed in silence.
import type { Reason } from "../../core/outcomes.ts";
import { rowsOf } from "../../extract/fields/evaluate.ts";
import type { Page } from "../../html/page.ts";
import { callbackNamed } from "../../spider/callbacks.ts";
import type { Link } from "../../spider/links.ts";
import type { Spider } from "../../spider/spider.ts";
import { stemOf } from "../../store/rows/listings.ts";

/** For a start page that no callback reads. Nothing unless it has rows like those of its own later pages. */
export function whyRowsAreMissed(page: Page, url: string, links: readonly Link[], spider: Spider): Reason | undefined {
  if (!Object.values(spider.callbacks).some(({ rows }) => rows)) return undefined;
  const stem = stemOf(url);
  for (const { route, url: linked } of links) {
    const selector = callbackNamed(route?.callback ?? null, spider)?.rows?.selector;
    if (!selector || stemOf(linked) !== stem) continue;
    const message = `its rows are not read, since no rule sends it to ${route?.callback}; allow it in the rule that takes ${linked}`;
    return rowsOf(page.document, selector, 1).length > 0 ? { code: "no_rule", message } : undefined;
  }
  return undefined;
}
