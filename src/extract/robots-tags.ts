// What a page asks of robots in its `<meta>` tags, its X-Robots-Tag header and its links, for ROBOTS_META_OBEY.
import type { Reason } from "../core/outcomes.ts";
import { isInert } from "../html/inert.ts";
import type { Page } from "../html/page.ts";
import { productTokens } from "../net/robots-agent.ts";
import { linkedUrls } from "../spider/links.ts";
import type { Spider } from "../spider/spider.ts";

import { hasRelation } from "./metadata/markup/meta-tags.ts";

/** Each is the reason to give, if the page asks for it. */
export interface RobotsWishes {
  noindex?: Reason | undefined;
  nofollow?: Reason | undefined;
}

/** A list of directives that is meant for us, and where it stands. */
interface RobotsTag {
  place: string;
  directives: string[];
}

/** These take a value after a colon. Any other word before a colon names a robot. */
const TAKES_VALUE = /^(?:max-[a-z-]+|unavailable_after)$/;
const NAMED = /^\s*([a-z][\w.-]*)\s*:(.*)$/;

const TAGS_WITH_REL = new Set(["a", "area", "link"]);
const REL_NOFOLLOW: Reason = { code: "nofollow", message: 'its link has rel="nofollow" (ROBOTS_META_OBEY)' };

/** In `otherbot: noindex, nofollow`, the name holds up to the next name or the end of the line. */
function directivesFor(tokens: string[], line: string): string[] {
  const directives: string[] = [];
  let isForUs = true;
  for (const part of line.toLowerCase().split(/[,;]/)) {
    const [, name, rest = part] = NAMED.exec(part) ?? [];
    // The "none" of `max-image-preview: none` is no directive.
    if (name !== undefined && TAKES_VALUE.test(name)) continue;
    if (name !== undefined) isForUs = name === "robots" || tokens.includes(name);
    if (isForUs && !rest.includes(":")) for (const word of rest.split(/\s+/)) directives.push(word);
  }
  return directives;
}

function metaTags(page: Page, tokens: string[]): RobotsTag[] {
  return page.named("meta").flatMap((meta) => {
    const name = meta.attribs.name?.trim().toLowerCase() ?? "";
    if ((name !== "robots" && !tokens.includes(name)) || isInert(meta)) return [];
    return { place: `<meta name="${name}">`, directives: directivesFor(tokens, meta.attribs.content ?? "") };
  });
}

/**
 * `header` has a line for each X-Robots-Tag header. `pages` are the page as fetched and as rendered: a tag in either counts.
 * Without ROBOTS_META_OBEY there are no wishes.
 */
export function robotsWishes(header: string | undefined, pages: Page[], settings: Spider["settings"]): RobotsWishes {
  if (!settings.ROBOTS_META_OBEY) return {};
  const tokens = productTokens(settings.USER_AGENT);
  const inHeader = (header ?? "").split("\n").flatMap((line) => directivesFor(tokens, line));
  const tags = [
    { place: "X-Robots-Tag header", directives: inHeader },
    ...pages.flatMap((page) => metaTags(page, tokens)),
  ];
  const reason = (code: "noindex" | "nofollow", whose: string): Reason | undefined => {
    const tag = tags.find(({ directives }) => directives.includes(code) || directives.includes("none"));
    return tag && { code, message: `${whose} ${tag.place} says ${code} (ROBOTS_META_OBEY)` };
  };
  return { noindex: reason("noindex", "its"), nofollow: reason("nofollow", "the linking page's") };
}

/** Gives the reason not to follow a URL from this page: the page's own wish, or `rel="nofollow"` on every link to it. */
export function nofollowRefusals(
  page: Page,
  wishes: RobotsWishes,
  settings: Spider["settings"],
): (url: string) => Reason | undefined {
  if (wishes.nofollow || !settings.ROBOTS_META_OBEY) return () => wishes.nofollow;
  const linked = linkedUrls(page, TAGS_WITH_REL, settings);
  return (url) => (linked.get(url)?.every((link) => hasRelation(link, "nofollow")) ? REL_NOFOLLOW : undefined);
}
