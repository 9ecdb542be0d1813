// Writes a spider from a small sample of a site.
import { valueAt } from "../core/difference.ts";
import { ConfigError, ScrapaiError } from "../core/errors.ts";
import { CHARSET_FIX, isGarbledItem } from "../core/garbled.ts";
import type { ItemValues } from "../core/item.ts";
import type { LostPages } from "../core/left-out.ts";
import { processPage } from "../crawl/process-page.ts";
import { parseSpiderFile } from "../spider/file.ts";
import { Router } from "../spider/routing.ts";
import { buildSpider, type Spider } from "../spider/spider.ts";
import type { SpiderBrief } from "./brief.ts";
import { weighLosses } from "./draft/articles.ts";
import { type Choice, Draft } from "./draft/draft.ts";
import { callbackOfGroup, draftFields, type ShownExample } from "./draft/fields.ts";
import { draftLinks, weighRules } from "./draft/links.ts";
import { spiderText } from "./draft/spider-text.ts";
import { draftWatch } from "./draft/watch.ts";
import { holdersOf } from "./site/examples.ts";
import { Explorer, type SiteReader } from "./site/explorer.ts";
import type { PageFacts } from "./site/page-facts.ts";
import { planLinks } from "./site/rules.ts";
import { type Survey, surveySite } from "./site/survey.ts";
import { contentFacts } from "./site/verdicts.ts";

export interface WrittenSpider {
  name: string;
  /** What the spider's file is to hold. */
  text: string;
  /** How many the sample took. */
  requests: number;
  choices: Choice[];
  /** The first few items that the spider makes of the sample. */
  preview: ItemValues[];
  /** The sampled pages of which the spider leaves much out. */
  lost_much: LostPages;
  warnings: string[];
}

const PREVIEWED = 3;
const KEEP_HTML_DAYS = 30;

/** `-s` gives text, and a file should have the flag, number or list that the text was `read` as. */
function asTyped(given: unknown, read: unknown): unknown {
  if (typeof given !== "string") return given;
  if (typeof read === "boolean" || read === Number(given)) return read;
  const words = given.split(/[\s,;]+/).filter(Boolean);
  return Array.isArray(read) && read.length === words.length && read.every((word, at) => String(word) === words[at])
    ? read
    : given;
}

/** Content pages first: a listing shows the same price beside a dozen others. */
function locateExamples(
  { examples, optionNames }: SpiderBrief,
  { groups, samples }: Survey,
  named: PageFacts[],
): ShownExample[] {
  const pages = [...named, ...contentFacts(groups, samples)];
  return examples.map((example) => {
    const facts = pages.find(({ page }) => holdersOf(page, example.value).length > 0);
    if (facts) return { ...example, facts };
    throw new ConfigError({
      key: optionNames.example,
      problem: `no sampled page shows "${example.value}"`,
      fix: `Give the page that does as the URL, or with ${optionNames.exampleUrl}, and copy the value exactly.`,
    });
  });
}

/** What the spider stores of the sampled content pages, those of the largest group first. */
function sampledItems({ groups, samples }: Survey, spider: Spider): ItemValues[] {
  const router = new Router(spider);
  const items: ItemValues[] = [];
  for (const { page } of contentFacts(
    [...groups].sort((a, b) => b.urls.length - a.urls.length),
    samples,
  )) {
    const { route } = router.routeLink(page.url ?? "", () => true);
    const job = route && {
      url: page.url ?? "",
      body: Buffer.from(page.html),
      charset: "utf-8",
      route: { ...route, follow: false },
      isStart: false,
      rendering: { html: page.html },
      laterPages: [],
    };
    const result = job && processPage(job, spider, router);
    if (result?.next === "store" && result.item) items.push(result.item);
  }
  return items;
}

function charsetWarnings(items: readonly ItemValues[]): string[] {
  const garbled = items.filter(isGarbledItem);
  if (garbled.length === 0) return [];
  const found = `Replacement characters (U+FFFD) are in ${garbled.length} of ${items.length} sampled pages, like ${garbled[0]?.url}.`;
  return [
    `${found} If they declare no charset, ${CHARSET_FIX}: run this again with "--force -s DEFAULT_CHARSET=NAME".`,
  ];
}

function nothingFound({ url, optionNames }: SpiderBrief, explorer: Explorer): ScrapaiError {
  const walled = [...explorer.samples.values()].find(({ facts }) => facts?.wall)?.facts?.wall;
  const cause = explorer.browserFault ?? walled?.message ?? "none has a text of its own";
  return new ScrapaiError(
    "no_content",
    `${url}: no content page was found among ${explorer.samples.size} sampled: ${cause}. Give one such page as the URL, or an ${optionNames.example} from it.`,
  );
}

export async function writeSpiderFor(
  { brief, spider: scout }: { brief: SpiderBrief; spider: Spider },
  prober: SiteReader,
): Promise<WrittenSpider> {
  const { url, name, exampleUrls: pages } = brief;
  const showsValue = ({ page }: PageFacts) => brief.examples.some(({ value }) => holdersOf(page, value).length > 0);
  const explorer = new Explorer(scout, prober);
  // A site's first page is a listing, whatever it shows.
  const named = () =>
    [...pages, ...(new URL(url).pathname + new URL(url).search === "/" ? [] : [url])]
      .flatMap((page) => explorer.samples.get(explorer.own(page) ?? page)?.facts ?? [])
      .filter((facts) => showsValue(facts) && facts.teasers < 2);
  const survey = await surveySite(url, explorer, { requests: brief.requests, pages, examples: named });
  if (!survey.groups.some(({ kind }) => kind === "content")) throw nothingFound(brief, explorer);
  const examples = locateExamples(brief, survey, named());
  const draft = new Draft();
  draft.set(["name"], name);
  draft.set(["source_url"], url);
  draftLinks(
    draft,
    survey,
    planLinks(survey, (group) => callbackOfGroup(group, survey, examples)),
    explorer,
  );
  draftFields(draft, survey, examples, explorer.startNeedsBrowser);
  draftWatch(draft, survey);
  draft.set(
    ["settings", "KEEP_HTML_DAYS"],
    KEEP_HTML_DAYS,
    "Pages are kept this long for reextract. Items are kept for ever.",
  );
  for (const [setting, value] of Object.entries(brief.settings))
    draft.set(["settings", setting], asTyped(value, valueAt(scout.settings, [setting])));
  const requests = await prober.requestCount();
  const text = spiderText(
    draft,
    `Written by "scrapai new" from ${requests} requests. "scrapai why ${name} URL" tells what it does with a page.`,
    brief.format === "json",
  );
  const file = `${name}.${brief.format}`;
  const spider = buildSpider(parseSpiderFile(Buffer.from(text), file), { file, plugins: scout.plugins });
  weighRules(draft, survey, spider);
  const items = sampledItems(survey, spider);
  const lost = weighLosses(draft, items);
  return {
    name,
    text,
    requests,
    choices: draft.choices,
    preview: items.slice(0, PREVIEWED),
    lost_much: lost,
    warnings: [...draft.warnings, ...charsetWarnings(items)],
  };
}
