// A hash of a page's text, by which the store knows the same page under another address.
import { createHash } from "node:crypto";
import { sessionIdsIn, withoutSessionIds } from "../../core/session-ids.ts";
import { growthTest } from "../../core/url-growth.ts";
import type { Page } from "../../html/page.ts";
import { isText } from "../../html/tree.ts";
import type { Link } from "../../spider/links.ts";
import { withoutClockTimes } from "../../store/traps/text-marks.ts";

const UNSEEN_TAGS = new Set(["script", "style", "noscript", "template"]);

function mayBeInTrap(url: string, links: readonly Link[]): boolean {
  if (sessionIdsIn(url).length > 0) return true;
  const grows = growthTest(url);
  return links.some((link) => link.route !== undefined && grows(link.url));
}

/** Nothing for a page that neither has a session id nor may be part of a pile, which spares most pages the work. */
export function textPrintOf(page: Page, url: string, links: readonly Link[]): string | undefined {
  if (!mayBeInTrap(url, links)) return undefined;
  let text = "";
  for (const element of page.elements) {
    if (UNSEEN_TAGS.has(element.name)) continue;
    for (const child of element.children) {
      if (isText(child)) text += `${child.data.includes("=") ? withoutSessionIds(child.data) : child.data} `;
    }
  }
  return createHash("sha1").update(withoutClockTimes(text)).digest("base64");
}
