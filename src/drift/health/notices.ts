// Finds the notice that a site which is down shows in place of its pages, although with HTTP 200.

import { PageError } from "../../core/errors.ts";
import { startOf } from "../../core/well-formed.ts";
import type { Prober } from "../../crawl/prober.ts";
import { matchText } from "../../html/match.ts";
import { Page } from "../../html/page.ts";
import { contentType } from "../../net/reply.ts";
import { hashValues } from "../../store/item-values.ts";
import { snapshotHtml } from "../../store/snapshot.ts";
import { obstacleOf } from "./access.ts";
import type { PastItem } from "./history.ts";
import type { Visit } from "./sample.ts";

type Fetched = Visit & { past?: PastItem };

interface Notice {
  text: string;
  quote: string;
  saysSo: boolean;
}

const DOWNTIME =
  /(?:under(?:going)?|down for|closed for|offline for|scheduled|planned) maintenance|maintenance (?:mode|in progress)|be (?:right back|back (?:soon|shortly))|(?:site|service|shop|store) is (?:temporarily|currently) (?:down|unavailable|offline|closed)|database connection|wartungs(?:arbeiten|modus)|en maintenance|en mantenimiento|in manutenzione|em manutenção|in onderhoud|przerwa techniczna|технические работы|メンテナンス中|维护中|維護中|점검 중/i;
const MAX_NOTICE_CHARS = 600;
const MAX_NOTICE_LINKS = 5;
const QUOTED_CHARS = 80;

function noticeOn(page: Page): Notice | undefined {
  const lines = page.blocks.filter(({ text, linkChars }) => text.length > linkChars * 2).map(({ text }) => text);
  const whole = lines.join(" ");
  if (whole === "" || whole.length > MAX_NOTICE_CHARS) return undefined;
  const admission = [...lines, ...page.named("title").map(matchText)].find((line) => DOWNTIME.test(line));
  // Without such words, a page with a menu may be the home page that old addresses now lead to.
  if (admission === undefined && page.named("a").length > MAX_NOTICE_LINKS) return undefined;
  return {
    // A time or a request's id differs each time.
    text: whole.replace(/\S*\d\S*/g, "").trim(),
    quote: startOf(admission ?? whole, QUOTED_CHARS),
    saysSo: admission !== undefined,
  };
}

/** Whether there is another reason for it to read like other pages. */
function mayBeOwnPage(page: Page, { result: { reason, item }, past }: Fetched): boolean {
  // Pages that scripts fill in are all alike before that, and records may differ in a number or a picture alone.
  if (!item) return reason?.code === "soft_404" || page.named("script").length > 0;
  return !past || hashValues(item) === hashValues(past.values) || page.blocks.some(({ text }) => /\d/.test(text));
}

function noticeIn(visit: Fetched, defaultCharset: string): Notice | undefined {
  const { snapshot, reason } = visit.result;
  if (!snapshot || obstacleOf(visit) || reason?.code === "app_shell") return undefined;
  const page = new Page(snapshotHtml(snapshot, defaultCharset), snapshot.url);
  const notice = noticeOn(page);
  return notice && (notice.saysSo || !mayBeOwnPage(page, visit)) ? notice : undefined;
}

/** Marks the pages that show one and the same notice, where each had a text of its own. They need their snapshots. */
export function withNotices<Seen extends Fetched>(visits: readonly Seen[], defaultCharset = "UTF-8"): Seen[] {
  const notices = visits.map((visit) => noticeIn(visit, defaultCharset));
  return visits.map((visit, index) => {
    const notice = notices[index];
    const copies = notices.filter((other) => other?.text === notice?.text).length;
    return notice && copies >= (notice.saysSo ? 2 : 3) ? { ...visit, notice: notice.quote } : visit;
  });
}

/** For a start page that led nowhere. It has no snapshot, so it is fetched again. */
export async function withOwnNotice(visit: Visit, prober: Prober, defaultCharset = "UTF-8"): Promise<Visit> {
  if (visit.result.outcome === "failed" || obstacleOf(visit)) return visit;
  try {
    const { reply } = await prober.read(visit.url, "page");
    const { charset } = contentType(reply.headers);
    const notice = noticeOn(Page.decode({ ...reply, charset }, defaultCharset));
    return notice?.saysSo ? { ...visit, notice: notice.quote } : visit;
  } catch (error) {
    if (error instanceof PageError) return visit;
    throw error;
  }
}
