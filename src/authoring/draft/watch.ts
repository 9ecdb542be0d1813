// The parts of a new spider that decide how it notices edits and deletions, and what it keeps.
import { valueAt } from "../../core/difference.ts";
import { isNews, type SiteSurvey } from "../sample/survey.ts";
import type { SpiderDraft } from "./draft.ts";

/** Most corrections come in an article's first days. */
const NEWS_AGES = ["1h", "1d", "7d"];
const NEWS_INTERVAL = "30d";
/** A manual's or a shop's page is as likely to change at any age. */
const OTHER_INTERVAL = "7d";
const KEEP_HTML_DAYS = 30;

/** An author or a date is left out unless it was asked for, since a new theme often shows it in another way. */
function watchedFields({ definition }: SpiderDraft): string[] {
  const keysAt = (...path: string[]) => Object.keys(valueAt(definition, path) ?? {});
  const ofCallbacks = keysAt("callbacks").flatMap((name) => keysAt("callbacks", name, "extract"));
  return [...new Set(["title", "content", ...keysAt("settings", "FIELDS"), ...ofCallbacks])];
}

/** Call it once the draft has its fields. */
export function draftWatch(draft: SpiderDraft, survey: SiteSurvey): void {
  const hasNews = isNews(survey);
  if (hasNews) draft.setting("REVISIT_AFTER", NEWS_AGES, "A page is fetched again at these ages, for edits.");
  draft.setting(
    "REVISIT_EVERY",
    hasNews ? NEWS_INTERVAL : OTHER_INTERVAL,
    "Every stored page is fetched again this often, and at once if a sitemap or a feed shows a change.",
  );
  draft.setting("WATCH_FIELDS", watchedFields(draft), "Only a difference in these makes an item `changed`.");
  draft.setting("KEEP_HTML_DAYS", KEEP_HTML_DAYS, "Pages are kept this long for reextract. Items are kept for ever.");
}
