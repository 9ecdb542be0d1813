// Signs that a page is about one story or thread, so that the lists on it are not its content. Its words may be in any
// language, so these go by its address and by what follows its headline.
import type { Page } from "../../html/page.ts";
import { ColumnWriter } from "./column-writer.ts";
import type { RowMeasures } from "./row-measures.ts";
import { COLUMNS, type PageView, sumBetween } from "./view.ts";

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

export function addStoryFeatures(view: PageView, page: Page, { traitSums, prose }: RowMeasures): void {
  const out = new ColumnWriter(view, COLUMNS.story);
  const { count, headline, sizes } = view;
  const { hostname = "", pathname = "", search = "" } = URL.parse(page.url ?? "") ?? {};
  const segments = pathname.split("/").filter(Boolean);
  const bylineEnd = Math.min(count, headline + 1 + BYLINE_ROWS);
  const hasInByline = (sums: Float64Array) => headline >= 0 && sumBetween(sums, headline + 1, bylineEnd) > 0;
  out.addForAll(DATED_PATH.test(pathname));
  out.addForAll(NUMBERED_ADDRESS.test(pathname + search.split("&")[0]));
  out.addForAll(FORUM_WORD.test(hostname + pathname));
  out.addForAll((segments.at(-1)?.split(/[-_]/).length ?? 0) >= MAX_NAME_WORDS);
  out.addForAll(hasInByline(traitSums.dated));
  out.addForAll(hasInByline(traitSums.profile));
  out.addForAll(headline >= 0 && sumBetween(prose, headline + 1, headline + 1 + OPENING_ROWS) > 0);
  out.addForAll((sizes[headline] ?? 0) > MAX_NAME_WORDS);
  out.end();
}
