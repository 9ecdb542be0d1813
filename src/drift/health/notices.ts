// Finds the notice that a site which is down shows in place of its pages, although with HTTP 200.

import { PageError } from "../../core/errors.ts";
import { startOf } from "../../core/well-formed.ts";
import { matchText } from "../../html/match.ts";
import { Page } from "../../html/page.ts";
import { contentType } from "../../net/reply.ts";
import { hashValues } from "../../store/item-values.ts";
import { snapshotHtml } from "../../store/snapshot.ts";
import { obstacleOf } from "./access.ts";
import type { PageSource } from "./page-source.ts";
import type { PageVisit, Revisit } from "./sample.ts";

/** A page with so little text that it may be such a notice. */
interface PossibleNotice {
  /** For comparing with other pages. */
  text: string;
  /** For showing to the user. */
  quote: string;
  mentionsDowntime: boolean;
}

const DOWNTIME =
  /(?:under(?:going)?|down for|closed for|offline for|scheduled|planned) maintenance|maintenance (?:mode|in progress)|be (?:right back|back (?:soon|shortly))|(?:site|service|shop|store) is (?:temporarily|currently) (?:down|unavailable|offline|closed)|database connection|wartungs(?:arbeiten|modus)|en maintenance|en mantenimiento|in manutenzione|em manutenção|in onderhoud|przerwa techniczna|технические работы|メンテナンス中|维护中|維護中|점검 중/i;
const MAX_NOTICE_CHARS = 600;
const MAX_NOTICE_LINKS = 5;
const QUOTED_CHARS = 80;
/** How many pages must show the same text. */
const MIN_COPIES = { mentioningDowntime: 2, other: 3 };
/** Such as a time or a request's id, which differs on each copy of a notice. */
const WORD_WITH_DIGIT = /\S*\d\S*/g;

function noticeOn(page: Page): PossibleNotice | undefined {
  const lines = page.blocks.filter(({ text, linkChars }) => text.length > linkChars * 2).map(({ text }) => text);
  const whole = lines.join(" ");
  if (whole === "" || whole.length > MAX_NOTICE_CHARS) return undefined;
  const downtimeLine = [...lines, ...page.named("title").map(matchText)].find((line) => DOWNTIME.test(line));
  const mentionsDowntime = downtimeLine !== undefined;
  // Without such words, a page with a menu may be the home page that old addresses now lead to.
  if (!mentionsDowntime && page.named("a").length > MAX_NOTICE_LINKS) return undefined;
  const text = whole.replace(WORD_WITH_DIGIT, "").trim();
  return { text, quote: startOf(downtimeLine ?? whole, QUOTED_CHARS), mentionsDowntime };
}

/** Whether the page may read like other pages although it is the one that was asked for. */
function mayBeOwnPage(page: Page, visit: PageVisit | Revisit): boolean {
  const { reason, item } = visit.result;
  // JSON has few spaces, so little is left of it without the words that have digits.
  if (/^[[{]/.test(page.blocks[0]?.text ?? "")) return true;
  // Pages that scripts fill in are all alike before the scripts have run.
  if (!item) return reason?.code === "soft_404" || page.named("script").length > 0;
  if (!("past" in visit)) return true;
  // Records may differ in a number or a picture alone.
  return hashValues(item) === hashValues(visit.past.values) || page.blocks.some(({ text }) => /\d/.test(text));
}

function noticeIn(visit: PageVisit, defaultCharset: string): PossibleNotice | undefined {
  const { snapshot, reason, rowItems } = visit.result;
  if (!snapshot || rowItems?.length || reason?.code === "no_rows" || obstacleOf(visit) || reason?.code === "app_shell")
    return undefined;
  const page = new Page(snapshotHtml(snapshot, defaultCharset), snapshot.url);
  const notice = noticeOn(page);
  return notice && (notice.mentionsDowntime || !mayBeOwnPage(page, visit)) ? notice : undefined;
}

/** Sets `notice` on the visits whose pages show one and the same short text, where each should have its own. */
export function withNotices<Visit extends PageVisit>(visits: readonly Visit[], defaultCharset: string): Visit[] {
  const notices = visits.map((visit) => noticeIn(visit, defaultCharset));
  return visits.map((visit, index) => {
    const notice = notices[index];
    if (!notice) return visit;
    const copies = notices.filter((other) => other?.text === notice.text).length;
    const minCopies = notice.mentionsDowntime ? MIN_COPIES.mentioningDowntime : MIN_COPIES.other;
    return copies >= minCopies ? { ...visit, notice: notice.quote } : visit;
  });
}

/** Sets `notice` on the visit to a start page that led to no item. Such a page is not kept, so it is fetched again. */
export async function withOwnNotice(visit: PageVisit, pages: PageSource, defaultCharset: string): Promise<PageVisit> {
  if (visit.result.outcome === "failed" || obstacleOf(visit)) return visit;
  try {
    const { reply } = await pages.read(visit.url, "page");
    const { charset } = contentType(reply.headers);
    const notice = noticeOn(Page.decode({ ...reply, charset }, defaultCharset));
    return notice?.mentionsDowntime ? { ...visit, notice: notice.quote } : visit;
  } catch (error) {
    if (error instanceof PageError) return visit;
    throw error;
  }
}
