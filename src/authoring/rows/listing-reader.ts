// Fetches the pages of a listing, with a browser if the list needs one.
import { PageError } from "../../core/errors.ts";
import type { Reason } from "../../core/outcomes.ts";
import { withinPageTime } from "../../core/time-limit.ts";
import { Page } from "../../html/page.ts";
import { refreshTarget } from "../../html/refresh.ts";
import { without } from "../../html/without.ts";
import { contentType, isHtml, type Reply, whyNotHtml } from "../../net/reply.ts";
import type { Rendered } from "../../render/tab.ts";
import type { Settings } from "../../spider/settings.ts";
import type { SiteReader } from "../sample/site-reader.ts";
import type { ListingPage } from "./listing.ts";

export interface ShownPage {
  reply: Reply;
  /** What the callback would read: after its scripts if they were run, and without `REMOVE_SELECTORS`. */
  page: Page;
  job: ListingPage;
  isRendered: boolean;
  browserFault: Reason | undefined;
}

const MAX_REFRESH_HOPS = 3;

export const jobOf = ({ url, body, headers }: Reply): ListingPage => ({
  url,
  body,
  charset: contentType(headers).charset,
  robotsTag: headers["x-robots-tag"],
  linkHeader: headers.link,
});

/** @throws PageError if the reply is not HTML */
export function shownPageOf({ reply, rendering }: Rendered, settings: Settings): ShownPage {
  if (!isHtml(reply)) throw new PageError("not_html", whyNotHtml(reply));
  const job = jobOf(reply);
  const fetched = Page.decode(job, settings.DEFAULT_CHARSET);
  const html = rendering?.html;
  const whole = html === undefined ? fetched : new Page(html, reply.url, fetched.encoding);
  const page = withinPageTime(() => without(whole, settings.REMOVE_SELECTORS));
  return { reply, page, job: { ...job, rendering }, isRendered: html !== undefined, browserFault: rendering?.failure };
}

/** The page, or the one to which it sends its visitors on. @throws PageError */
export async function afterRefreshes(answer: Rendered, reader: SiteReader, settings: Settings): Promise<ShownPage> {
  let shown = shownPageOf(answer, settings);
  for (let hops = 0; hops < MAX_REFRESH_HOPS; hops++) {
    const { page } = shown;
    const movedTo = withinPageTime(() => refreshTarget(page));
    if (!movedTo) break;
    shown = shownPageOf(await reader.read(movedTo, "page"), settings);
  }
  return shown;
}
