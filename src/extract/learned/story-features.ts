// Signs that a page is about one story or thread, so that the lists on it are not its content. Its words may be in any
// language, so these go by its address and by what follows its headline.
import type { Page } from "../../html/page.ts";
import type { RowMeasures } from "./row-measures.ts";
import { RowWriter } from "./row-writer.ts";
import { countBetween } from "./traits.ts";
import { COLUMNS, type PageView, sumBetween, WIDTH } from "./view.ts";

/** A story's address and headline have more words than a section's name. */
const MAX_NAME_WORDS = 5;
const BYLINE_ROWS = 5;
const OPENING_ROWS = 12;
const DATED_PATH = /\/20\d\d[/-]?\d\d/;
const NUMBERED_ADDRESS = /\d{4}/;
const FORUM_WORD = /forum|thread|topic|discuss|question|communit|\bbbs\b|\/t\//i;
const THREAD_ADDRESS =
  /^(?:forums?|boards?|\w*bbs)\.|\/(?:threads?|discussions?|questions\/\d+|comments|forums?\/.+)\/|\b(?:view|show)(?:thread|topic)\b/i;

export function hasThreadAddress({ url }: Page): boolean {
  const { hostname = "", pathname = "", search = "" } = URL.parse(url ?? "") ?? {};
  return THREAD_ADDRESS.test(hostname + pathname + search);
}

export function addStoryFeatures(view: PageView, page: Page, { traits, prose }: RowMeasures): void {
  const out = new RowWriter(view.values, WIDTH, COLUMNS.story);
  const { count, headline, sizes } = view;
  const { hostname = "", pathname = "", search = "" } = URL.parse(page.url ?? "") ?? {};
  const segments = pathname.split("/").filter(Boolean);
  const bylineEnd = Math.min(count, headline + 1 + BYLINE_ROWS);
  const hasInByline = (sums: Int32Array) => headline >= 0 && countBetween(sums, headline + 1, bylineEnd) > 0;
  out.startRow(0);
  out.flag(DATED_PATH.test(pathname));
  out.flag(NUMBERED_ADDRESS.test(pathname + search.split("&")[0]));
  out.flag(FORUM_WORD.test(hostname + pathname));
  out.flag((segments.at(-1)?.split(/[-_]/).length ?? 0) >= MAX_NAME_WORDS);
  out.flag(hasInByline(traits.dated));
  out.flag(hasInByline(traits.profile));
  out.flag(headline >= 0 && sumBetween(prose, headline + 1, headline + 1 + OPENING_ROWS) > 0);
  out.flag((sizes[headline] ?? 0) > MAX_NAME_WORDS);
  out.endRow();
  out.copyFirstRow(view.count);
}
