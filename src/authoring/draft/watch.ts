// The parts of a new spider that decide how it notices edits and deletions.
import { valueAt } from "../../core/difference.ts";
import { areDated } from "../site/site-kind.ts";
import type { Survey } from "../site/survey.ts";
import { contentFacts } from "../site/verdicts.ts";
import type { Draft } from "./draft.ts";

/** Most corrections come in an article's first days. */
const NEWS_AGES = ["1h", "1d", "7d"];
const NEWS_INTERVAL = "30d";
/** A manual's or a shop's page is as likely to change at any age. */
const OTHER_INTERVAL = "7d";

const keysAt = (draft: Draft, ...path: string[]) => Object.keys(valueAt(draft.definition, path) ?? {});

/** An author or a date is left out unless it was asked for, since a new theme often shows it in another way. */
function watchedFields(draft: Draft): string[] {
  const ofCallbacks = keysAt(draft, "callbacks").flatMap((name) => keysAt(draft, "callbacks", name, "extract"));
  return [...new Set(["title", "content", ...keysAt(draft, "settings", "FIELDS"), ...ofCallbacks])];
}

/** Call it once the draft has its fields. */
export function draftWatch(draft: Draft, { groups, samples, isManual }: Survey): void {
  const isNews = !isManual && areDated(contentFacts(groups, samples));
  if (isNews) draft.set(["settings", "REVISIT_AFTER"], NEWS_AGES, "A page is fetched again at these ages, for edits.");
  draft.set(
    ["settings", "REVISIT_EVERY"],
    isNews ? NEWS_INTERVAL : OTHER_INTERVAL,
    "Every stored page is fetched again this often, and at once if a sitemap or a feed shows a change.",
  );
  draft.set(["settings", "WATCH_FIELDS"], watchedFields(draft), "Only a difference in these makes an item `changed`.");
}
