import { withoutFragment } from "../core/urls.ts";
import { linkUrl } from "./link-url.ts";
import type { Page } from "./page.ts";
import { closest } from "./tree.ts";

/** A page that waits longer, or says more, is meant to be read before it moves on. */
const MAX_WAIT_SECONDS = 10;
const MAX_NOTICE_CHARS = 1000;

/** Where a page that is only a `<meta http-equiv="refresh">` sends its visitors. */
export function refreshTarget(page: Page): string | undefined {
  const tag = page.named("meta").find(({ attribs }) => attribs["http-equiv"]?.trim().toLowerCase() === "refresh");
  if (!tag || closest(tag, ({ name }) => name === "noscript")) return undefined;
  const [, seconds, reference] =
    /^\s*([\d.]+)\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)/i.exec(tag.attribs.content ?? "") ?? [];
  const target =
    reference && Number(seconds) <= MAX_WAIT_SECONDS
      ? linkUrl(reference.trim(), page.base, page.encoding)?.href
      : undefined;
  if (target === undefined || withoutFragment(target) === withoutFragment(page.url ?? "")) return undefined;
  return page.blocks.reduce((chars, block) => chars + block.text.length, 0) <= MAX_NOTICE_CHARS ? target : undefined;
}
