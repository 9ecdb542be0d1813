import { existsSync } from "node:fs";
import { extname, join } from "node:path";
import { weighLosses } from "../../../authoring/draft/articles.ts";
import { type Choice, Draft } from "../../../authoring/draft/draft.ts";
import { callbackOfGroup, draftFields, type ShownExample } from "../../../authoring/draft/fields.ts";
import { draftLinks, weighRules } from "../../../authoring/draft/links.ts";
import { spiderText } from "../../../authoring/draft/spider-text.ts";
import { draftWatch } from "../../../authoring/draft/watch.ts";
import { holdersOf } from "../../../authoring/site/examples.ts";
import { Explorer } from "../../../authoring/site/explorer.ts";
import type { PageFacts } from "../../../authoring/site/page-facts.ts";
import { planLinks } from "../../../authoring/site/rules.ts";
import { type Survey, surveySite } from "../../../authoring/site/survey.ts";
import { contentFacts } from "../../../authoring/site/verdicts.ts";
import { valueAt } from "../../../core/difference.ts";
import { ConfigError, PageError, ScrapaiError } from "../../../core/errors.ts";
import { CHARSET_FIX, isGarbledItem } from "../../../core/garbled.ts";
import type { ItemValues } from "../../../core/item.ts";
import type { LostPages } from "../../../core/left-out.ts";
import type { Log } from "../../../core/log.ts";
import { hostOf } from "../../../core/urls.ts";
import { adviceFor } from "../../../crawl/advice.ts";
import { processPage } from "../../../crawl/process-page.ts";
import { writeWholeFile } from "../../../export/write-file.ts";
import { fileStem, parseSpiderFile, SPIDER_EXTENSIONS } from "../../../spider/file.ts";
import { Router } from "../../../spider/routing.ts";
import { spiderName } from "../../../spider/schema.ts";
import { buildSpider, type Spider } from "../../../spider/spider.ts";
import { httpUrl, listOf } from "../../../spider/values.ts";
import { checked } from "../../runtime/check.ts";
import { withProber } from "../../runtime/probing.ts";
import type { InProject } from "../../runtime/workspace.ts";

export interface NewOptions extends InProject {
  name?: string | undefined;
  output?: string | undefined;
  force?: boolean | undefined;
  requests: number;
  /** Each is `FIELD=VALUE`. */
  example?: string[] | undefined;
  exampleUrl?: string[] | undefined;
  /** For the sample, and then written into the spider. */
  settings?: Record<string, unknown> | undefined;
}

export interface NewSpider {
  name: string;
  path: string;
  requests: number;
  choices: Choice[];
  preview: ItemValues[];
  /** The sampled pages of which the spider leaves much out. */
  lost_much: LostPages;
  warnings: string[];
  next: string;
}

const PREVIEWED = 3;
const MAX_NAME_CHARS = 100;
const KEEP_HTML_DAYS = 30;

function parseExamples(given: string[]): { field: string; value: string }[] {
  return given.map((text) => {
    const [, field, value] = /^\s*([A-Za-z_]\w*)\s*=\s*(\S.*?)\s*$/s.exec(text) ?? [];
    if (!field || !value || field === "__proto__")
      throw new ConfigError({
        key: "--example",
        problem: `"${text}" is not a field and its value`,
        fix: "Write it like 'price=£40'.",
      });
    return { field: field === "date" ? "published_date" : field, value };
  });
}

/** `-s` gives text, and a file should have the flag, number or list that the text was `read` as. */
function asTyped(given: unknown, read: unknown): unknown {
  if (typeof given !== "string") return given;
  if (typeof read === "boolean" || read === Number(given)) return read;
  const words = given.split(/[\s,;]+/).filter(Boolean);
  return Array.isArray(read) && read.length === words.length && read.every((word, at) => String(word) === words[at])
    ? read
    : given;
}

/** In a list, which may have several parts of one host, the port and the path count too. */
export function nameAfter(url: string, inList: boolean): string {
  const address = URL.parse(url);
  const parts = address
    ? [hostOf(address).replace(/^www\./, ""), ...(inList ? [address.port, address.pathname] : [])]
    : [url];
  return (parts.join(" ").match(/[A-Za-z0-9]+/g) ?? ["site"]).join("_").slice(0, MAX_NAME_CHARS);
}

function destinationOf(url: string, { runtime, name, output, force }: NewOptions): { name: string; path: string } {
  const stem = output === undefined ? undefined : spiderName.safeParse(fileStem(output)).data;
  const chosen = checked(spiderName, name ?? stem ?? nameAfter(url, false), "--name");
  const path = runtime.path(output ?? join("spiders", `${chosen}.yaml`));
  if (!SPIDER_EXTENSIONS.includes(extname(path).toLowerCase()))
    throw new ConfigError({
      key: "--output",
      problem: `"${path}" is not a spider file's name`,
      fix: "End it in .yaml or .json.",
    });
  if (existsSync(path) && !force)
    throw new ConfigError({
      file: path,
      problem: "it exists already",
      fix: "Choose another --name or --output, or add --force.",
    });
  return { name: chosen, path };
}

/** Content pages first: a listing shows the same price beside a dozen others. */
function locateExamples(
  examples: ReturnType<typeof parseExamples>,
  { groups, samples }: Survey,
  named: PageFacts[],
): ShownExample[] {
  const pages = [...named, ...contentFacts(groups, samples)];
  return examples.map((example) => {
    const facts = pages.find(({ page }) => holdersOf(page, example.value).length > 0);
    if (facts) return { ...example, facts };
    throw new ConfigError({
      key: "--example",
      problem: `no sampled page shows "${example.value}"`,
      fix: "Give the page that does as the URL, or with --example-url, and copy the value exactly.",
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

function nothingFound(url: string, explorer: Explorer): ScrapaiError {
  const walled = [...explorer.samples.values()].find(({ facts }) => facts?.wall)?.facts?.wall;
  const cause = explorer.browserFault ?? walled?.message ?? "none has a text of its own";
  return new ScrapaiError(
    "no_content",
    `${url}: no content page was found among ${explorer.samples.size} sampled: ${cause}. Give one such page as the URL, or an --example from it.`,
  );
}

/** Writes a spider file from a sample of the site. It stores nothing in the database but a pause that the host asks for. */
export async function writeSpider(address: string, options: NewOptions, log: Log): Promise<NewSpider> {
  const url = checked(httpUrl, address, "URL");
  const [{ name, path }, wanted] = [destinationOf(url, options), parseExamples(options.example ?? [])];
  const pages = checked(listOf(httpUrl), options.exampleUrl ?? [], "--example-url");
  const scout = {
    ...buildSpider(
      {
        start_urls: [url],
        settings: { HASH_ROUTES: true, MIN_TITLE_CHARS: 1, DOWNLOAD_TIMEOUT: 30, ...options.settings },
      },
      { file: "--set", plugins: options.runtime.plugins },
    ),
    name,
  };
  const showsValue = ({ page }: PageFacts) => wanted.some(({ value }) => holdersOf(page, value).length > 0);
  log("info", `Sampling ${new URL(url).host} with up to ${options.requests} requests.`);
  const { survey, explorer, named } = await withProber(
    options.runtime,
    scout,
    { log, signal: new AbortController().signal },
    async (prober) => {
      const explorer = new Explorer(scout, prober);
      // A site's first page is a listing, whatever it shows.
      const named = () =>
        [...pages, ...(new URL(url).pathname + new URL(url).search === "/" ? [] : [url])]
          .flatMap((page) => explorer.samples.get(explorer.own(page) ?? page)?.facts ?? [])
          .filter((facts) => showsValue(facts) && facts.teasers < 2);
      try {
        return {
          explorer,
          survey: await surveySite(url, explorer, { requests: options.requests, pages, examples: named }),
          named: named(),
        };
      } catch (error) {
        if (!(error instanceof PageError)) throw error;
        throw new ScrapaiError(
          error.code,
          `${url}: ${error.message}. ${error.code === "off_site" ? "Give that address instead." : (adviceFor(error.reason, url, scout) ?? "")}`,
        );
      }
    },
  );
  if (!survey.groups.some(({ kind }) => kind === "content")) throw nothingFound(url, explorer);
  const examples = locateExamples(wanted, survey, named);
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
  for (const [setting, value] of Object.entries(options.settings ?? {}))
    draft.set(["settings", setting], asTyped(value, valueAt(scout.settings, [setting])));
  const { requests } = explorer.prober;
  const text = spiderText(
    draft,
    `Written by "scrapai new" from ${requests} requests. "scrapai why ${name} URL" tells what it does with a page.`,
    extname(path).toLowerCase() === ".json",
  );
  const spider = buildSpider(parseSpiderFile(Buffer.from(text), path), { file: path, plugins: scout.plugins });
  weighRules(draft, survey, spider);
  const items = sampledItems(survey, spider);
  const lost = weighLosses(draft, items);
  await writeWholeFile(path, [text]);
  const next = `scrapai crawl ${options.output === undefined ? name : /^[\w./-]+$/.test(path) ? path : JSON.stringify(path)} --limit 5`;
  return {
    name,
    path,
    requests,
    choices: draft.choices,
    preview: items.slice(0, PREVIEWED),
    lost_much: lost,
    warnings: [...draft.warnings, ...charsetWarnings(items)],
    next,
  };
}
