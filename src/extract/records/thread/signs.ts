// What a page says of being part of a forum. Every page is asked, so all of this is quick.
import type { Page } from "../../../html/page.ts";
import { declaresArticle, hasRelation, metaValues } from "../../metadata/markup/meta-tags.ts";
import { thingsOf } from "../../metadata/markup/things.ts";

/**
 * From the strongest down. `declared`: the markup says that the page is a discussion. `thread`: its address is a
 * thread's. `forum`: its address, its program or its links are a forum's, as those of a list of topics are too.
 * `layout`: it links several members or has several dated posts, as an article with comments does too.
 */
export type ForumSign = "declared" | "thread" | "forum" | "layout";

const THREAD_TYPE = /^(?:DiscussionForumPosting|QAPage)$/i;
const STORY_TYPE = /(?:NewsArticle|BlogPosting)$/;
const OTHER_TYPE = /(?:NewsArticle|BlogPosting|^Product|^Recipe)$/;

const FORUM_PROGRAM =
  /discourse|vbulletin|phpbb|xenforo|discuz|mybb|\bsmf\b|invision|vanilla|nodebb|flarum|woltlab|phpwind|bbpress|fluxbb/i;
const FORUM_WORDS =
  "for(?:en|os?|ums?)|(?:message_?-?)?boards?|bbs|communit(?:y|ies)|discuss(?:ions?)?|talk|answers|ask|questions?|frage|topic|comments|groups";
/** As a part of the host's name, or as a whole step of the path. */
const FORUM_ADDRESS = new RegExp(`^[^/]*//[^/]*forum|[/.](?:${FORUM_WORDS}|\\w+[-_]?forums?)(?:[/.?]|$)`, "i");
const THREAD_ADDRESS =
  /(?:view|show|print)_?(?:topic|thread)|\/threads?[/.-]|[?&;](?:topic|thread|tid)(?:_?id)?=\d|\/(?:t|d|topic|discussion|questions?)\/(?:[^/]+\/)?\d+(?:[-/?#.]|$)|(?:forum|bbs)\w*[/.].*(?:topic|thread|-t\d)/i;
/** A forum's lists of topics and members, and its blog. */
const OTHER_ADDRESS =
  /viewforum|forumdisplay|[?&;]board=|\/forum-\d+-\d+\.|\/(?:blogs?|news|articles?|tags?|tagged|search|members?|users?|u|profile|reviews?)(?:[/?]|\.php|$)/i;
const MEMBER_ADDRESS =
  /(?:^|[/_.-])(?:u|users?|members?|memberlist|membership|membres?|mitglied(?:er)?|profile?s?|people|usercp|userinfo|space-uid|benutzer|usuarios?|utente)(?:[/?.=_-]|\d)|[?&;](?:u|uid|un|user(?:_?id|name)?|showuser)=|action=profile|\/[~@]\w/i;
/** Only a forum asks its readers to do these. */
const POSTING_ADDRESS = /new_?(?:reply|thread|topic)|posting\.php|[=/](?:post-?reply|add-reply)\b/i;
const POST_CLASS =
  /(?:^|\s)(?:(?:forum[-_]?)?post|message|reply|answer)(?:[-_]?(?:body|message|msg|text))?(?:\s|$)|post_?content/i;
/** An article links a few profiles too, such as its authors'. */
const MIN_MEMBER_LINKS = 4;
const DATE_HINT = /\d:\d\d|\d[-./]\d\d?[-./]\d\d|\d,? 20\d\d|\d\.? \S{3,9} 20\d\d| ago\b|[天时月年]前|\d月\d/;
const MAX_DATE_LINE_CHARS = 160;
const MAX_LABEL_CHARS = 20;
const MIN_STRETCHES = 4;
const MAX_STRETCH_SHARE = 0.4;
const MIN_POST_ELEMENTS = 2;
/** Longer addresses are cut, since some of the patterns take quadratic time. */
const MAX_ADDRESS_CHARS = 500;

export const isMemberAddress = (href: string) => MEMBER_ADDRESS.test(href);

/** The page's URL, and the one that it gives itself, which is all that a saved file or a mirror has. */
export function addressesOf(page: Page): string[] {
  const canonical = page.named("link").find((link) => hasRelation(link, "canonical"))?.attribs.href;
  const addresses = [page.url, canonical ?? metaValues(page, "og:url")[0]];
  return addresses.flatMap((address) => (address ? address.slice(0, MAX_ADDRESS_CHARS) : []));
}

/** In a thread, lines with a date divide the text. In an article with comments, one stretch has most of it. */
function isDividedByDates({ blocks }: Page): boolean {
  const stretches: number[] = [];
  let stretch = 0;
  for (const { text, linkChars } of blocks) {
    const isDateLine = text.length <= MAX_DATE_LINE_CHARS && DATE_HINT.test(text);
    const ownChars = text.length - linkChars;
    if (!isDateLine && ownChars > MAX_LABEL_CHARS) stretch += ownChars;
    if (!isDateLine || stretch === 0) continue;
    stretches.push(stretch);
    stretch = 0;
  }
  stretches.push(stretch);
  const total = stretches.reduce((sum, chars) => sum + chars, 0);
  return stretches.length >= MIN_STRETCHES && stretches.every((chars) => chars < MAX_STRETCH_SHARE * total);
}

function signInLayout(page: Page): ForumSign | undefined {
  if (metaValues(page, "article:published_time").length > 0) return undefined;
  // Most pages are articles, and reading all their links would cost more than the rest of this file.
  if (declaresArticle(page)) return isDividedByDates(page) ? "layout" : undefined;
  const origin = URL.parse(page.url ?? "")?.origin ?? "";
  const isOnSite = (href: string) => href.startsWith(origin) || !/^(?:https?:)?\/\//.test(href);
  const hrefs = page
    .named("a")
    .map(({ attribs }) => attribs.href ?? "")
    .filter(isOnSite);
  if (hrefs.some((href) => POSTING_ADDRESS.test(href))) return "forum";
  if (isDividedByDates(page) || hrefs.filter(isMemberAddress).length >= MIN_MEMBER_LINKS) return "layout";
  const posts = page.elements.filter(({ attribs }) => attribs.class !== undefined && POST_CLASS.test(attribs.class));
  return posts.length >= MIN_POST_ELEMENTS ? "layout" : undefined;
}

/** The strongest sign that the page gives. Without one it is no thread. */
export function forumSignOf(page: Page): ForumSign | undefined {
  const addresses = addressesOf(page);
  const isAt = (pattern: RegExp) => addresses.some((address) => pattern.test(address));
  const isDeclared = thingsOf(page, THREAD_TYPE).length > 0;
  if (isAt(THREAD_ADDRESS)) {
    if (isDeclared) return "declared";
    return thingsOf(page, STORY_TYPE).length > 0 ? "layout" : "thread";
  }
  const isForum = isAt(FORUM_ADDRESS) || metaValues(page, "generator").some((name) => FORUM_PROGRAM.test(name));
  const isOtherType = thingsOf(page, OTHER_TYPE).length > 0;
  if (isDeclared && (isForum || !isOtherType)) return "declared";
  // A forum may have a blog, and also a section that is named "news".
  if (isOtherType || isAt(OTHER_ADDRESS)) return isForum && isDividedByDates(page) ? "layout" : undefined;
  return isForum ? "forum" : signInLayout(page);
}
