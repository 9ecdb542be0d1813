// Writes a spider from a small sample of a site. The way through, by folder:
//
// 1. `sample/` fetches a few dozen pages, each chosen for what it may teach. After each page:
//    - `pages/` says what that page shows: an article, teasers, a wall, a product;
//    - `urls/` sorts all the URLs seen so far into groups of one shape;
//    - `judge/` says what each group is: content, a listing, a login, a copy and so on.
// 2. `rules/` turns the judged groups into rules, and `fields/` learns selectors from the content pages.
// 3. `draft/` puts these into a spider file with comments, and tries that file on the sample.
//
// A spider for the rows of one listing needs no sample, and is written by `rows/`.
import { ScrapaiError } from "../core/errors.ts";
import type { ItemValues } from "../core/item.ts";
import type { LostPages } from "../core/left-out.ts";
import type { Spider } from "../spider/spider.ts";
import type { SpiderBrief } from "./brief.ts";
import { groupsByCallback } from "./draft/callbacks.ts";
import { type SpiderChoice, SpiderDraft } from "./draft/draft.ts";
import { examplePagesOf, locateExamples } from "./draft/examples.ts";
import { draftFields } from "./draft/fields.ts";
import { draftGivenSettings } from "./draft/given-settings.ts";
import { linkPlanOf, type PlannedLinks } from "./draft/link-plan.ts";
import { draftLinks } from "./draft/links.ts";
import { finishDraft } from "./draft/spider-text.ts";
import { trySpider } from "./draft/trial.ts";
import { draftWatch } from "./draft/watch.ts";
import { contentPagesOf, isContent } from "./judge/kinds.ts";
import { tableHintFor } from "./rows/table-hint.ts";
import { type FoundRows, writeRowsSpider } from "./rows/write-rows-spider.ts";
import { Explorer } from "./sample/explorer.ts";
import type { SiteReader } from "./sample/site-reader.ts";
import { type SiteSurvey, surveySite } from "./sample/survey.ts";

export interface WrittenSpider {
  name: string;
  /** What the spider's file is to hold. */
  text: string;
  /** How many the sample took. */
  requests: number;
  choices: SpiderChoice[];
  /** The first few items that the spider makes of the sample. */
  preview: ItemValues[];
  /** The fields that the spider adds to an article. */
  fields: string[];
  /** The sampled pages of which the spider leaves much out. */
  lost_much: LostPages;
  warnings: string[];
  /** What the spider does with the addresses that the sample met. A spider of rows has no sample. */
  links?: PlannedLinks[] | undefined;
  /** Only for a spider of rows. */
  rows?: FoundRows | undefined;
}

const PREVIEWED_ITEMS = 3;

function noContentFound(
  { url, optionNames }: SpiderBrief,
  { samples, browserFault }: Explorer,
  hint: string | undefined,
): ScrapaiError {
  const [wall] = [...samples.values()].flatMap(({ profile }) => profile?.wall ?? []);
  const cause = wall?.message ?? "none has a text of its own";
  const fix = hint ?? `Give one such page as the URL, or an ${optionNames.example} from it.`;
  const why = browserFault ? `they seem to need a browser, but ${browserFault}` : `${cause}. ${fix}`;
  return new ScrapaiError("no_content", `${url}: no content page was found among ${samples.size} sampled: ${why}`);
}

function draftSpider(brief: SpiderBrief, survey: SiteSurvey, explorer: Explorer, scout: Spider): SpiderDraft {
  // Only content pages are searched for the examples, since a listing shows the same price beside a dozen others.
  const searched = [...examplePagesOf(brief, explorer), ...contentPagesOf(survey.groups, survey.samples)];
  const examples = locateExamples(brief, searched);
  const byCallback = groupsByCallback(survey, examples.length > 0);
  const draft = new SpiderDraft();
  draft.set(["name"], brief.name);
  draft.set(["source_url"], brief.url);
  draftLinks(draft, survey, byCallback, explorer);
  draftFields(draft, { brief, survey, explorer, byCallback, examples });
  draftWatch(draft, survey);
  draftGivenSettings(draft, brief.settings, scout.settings);
  return draft;
}

/**
 * `spider` is the one that `scoutFor` gives for the brief, and that `reader` fetches with.
 * @throws PageError if the first page cannot be had
 * @throws ScrapaiError if the sample has no content, or does not show an example
 */
export async function writeSpiderFor(
  { brief, spider: scout }: { brief: SpiderBrief; spider: Spider },
  reader: SiteReader,
): Promise<WrittenSpider> {
  if (brief.rows) return writeRowsSpider(brief, scout, reader);
  const { url, name } = brief;
  const explorer = new Explorer(scout, reader);
  const survey = await surveySite(url, explorer, {
    requests: brief.requests,
    exampleUrls: brief.exampleUrls,
    examplePages: () => examplePagesOf(brief, explorer),
  });
  const tableHint = tableHintFor(explorer.samples.get(url)?.profile?.page, brief);
  if (!survey.groups.some(isContent)) throw noContentFound(brief, explorer, tableHint);

  const draft = draftSpider(brief, survey, explorer, scout);
  const requests = await reader.requestCount();
  const { text, spider } = finishDraft(draft, brief, scout, requests);
  const { items, lost } = trySpider(spider, draft, survey, brief, scout);
  if (tableHint) draft.warnings.push(tableHint);
  const { choices, warnings } = draft;
  const fields = Object.keys(spider.settings.FIELDS);
  const preview = items.slice(0, PREVIEWED_ITEMS);
  const links = linkPlanOf(spider, survey, explorer.known);
  return { name, text, requests, choices, preview, fields, lost_much: lost, warnings, links };
}
