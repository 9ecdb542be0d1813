// What `eval` can score: chains, a spider, and other tools' output.

import type { JsonObject } from "../../../core/article.ts";
import { ConfigError } from "../../../core/errors.ts";
import { ARTICLE_CALLBACK } from "../../../core/extractor-names.ts";
import type { ItemValues } from "../../../core/item.ts";
import { type LabelledPage, readHtml } from "../../../eval/corpus.ts";
import { predictionsIn } from "../../../eval/predictions.ts";
import type { Prediction } from "../../../eval/score-page.ts";
import { articleBlocks, whyNoArticle } from "../../../extract/chain.ts";
import { articleItem } from "../../../extract/fields/article-fields.ts";
import { runCallback } from "../../../extract/fields/callback.ts";
import type { Boilerplate } from "../../../extract/site-boilerplate.ts";
import { Page } from "../../../html/page.ts";
import { without } from "../../../html/without.ts";
import { learnBoilerplate, MIN_BOILERPLATE_PAGES } from "../../../selectors/template/boilerplate.ts";
import { Router } from "../../../spider/routing.ts";
import { buildSpider, type Spider } from "../../../spider/spider.ts";
import { foldFile, foldFilesIn } from "../../../train/fold-files.ts";
import { foldOf } from "../../../train/folds.ts";
import { runToEnd, spiderForPage } from "../../pages/extraction.ts";
import { checkModel } from "../../runtime/check-model.ts";
import type { FileInput } from "../../runtime/inputs.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { Context } from "../../runtime/use-case.ts";
import { workspaceOf } from "../../runtime/workspace.ts";
import { findSpiderSource } from "../../spiders/find-spider.ts";
import type { EvalInput } from "./eval-schemas.ts";

export interface Contestant {
  name: string;
  predict(page: LabelledPage, html: string): Promise<Prediction>;
}

/** What all contestants share. */
interface Contest extends Context {
  runtime: Runtime;
  pages: readonly LabelledPage[];
  input: EvalInput;
}

const NOTHING = { content: "", markdown: "", title: null, author: null, date: null, fields: {} };

function predictionOf({ title, content, author, published_date, metadata }: Omit<ItemValues, "url">): Prediction {
  const markdown = typeof metadata.markdown === "string" ? metadata.markdown : (content ?? "");
  return { content: content ?? "", markdown, title, author, date: published_date, fields: metadata as JsonObject };
}

async function predictWith(
  { runtime, signal }: Contest,
  spider: Spider,
  router: Router,
  page: Page,
): Promise<Prediction> {
  const name = router.routeStart(page.url ?? "").callback ?? spider.defaultCallback;
  const callback = name === ARTICLE_CALLBACK ? undefined : spider.callbacks[name];
  const input = { page: without(page, spider.settings.REMOVE_SELECTORS), url: page.url ?? "" };
  if (callback) {
    const { item } = runCallback(name, callback, input);
    return item
      ? predictionOf(item)
      : { ...NOTHING, failure: { code: "no_match", message: `no selector of ${name} matched` } };
  }
  // A saved page is scored as it is: it stands for its own rendering.
  const job = { page, rendering: { html: page.html } };
  const { article, record, attempts } = await runToEnd(runtime, job, { spider, signal });
  const item = articleItem(article, input, spider);
  const prediction = item ? predictionOf(item) : { ...NOTHING, failure: whyNoArticle(attempts) };
  // Labelled fields are for a spider's own fields, if it has any.
  return Object.keys(spider.settings.FIELDS).length > 0 ? prediction : { ...prediction, record };
}

/** The spider with each fold's model, in the order of the folds. Without folds, the spider alone. */
function foldSpiders(spider: Spider, { runtime, input }: Contest): Spider[] {
  if (input.folds === undefined) return [spider];
  const folder = runtime.path(input.folds);
  const spiders = foldFilesIn(folder).map((_, fold) =>
    checkModel({ ...spider, settings: { ...spider.settings, LEARNED_MODEL: foldFile(folder, fold) } }),
  );
  if (spiders.length > 1) return spiders;
  throw new ConfigError({
    file: folder,
    key: runtime.optionName("folds"),
    problem: "it holds no folds",
    fix: 'Write them with "scrapai train --folds 5 -o FOLDER".',
  });
}

function boilerplateBySite(pages: readonly LabelledPage[], { settings }: Spider): Map<string, Boilerplate> {
  const bySite = new Map<string, LabelledPage[]>();
  for (const page of pages) if (!bySite.get(page.site)?.push(page)) bySite.set(page.site, [page]);
  const learn = (own: LabelledPage[]) =>
    learnBoilerplate(own.map((page) => articleBlocks(new Page(readHtml(page), page.url), settings) ?? []));
  return new Map([...bySite].map(([site, own]) => [site, own.length < MIN_BOILERPLATE_PAGES ? [] : learn(own)]));
}

function running(name: string, spider: Spider, contest: Contest, boilerplate?: Map<string, Boilerplate>): Contestant {
  const router = new Router(spider);
  const spiders = foldSpiders(spider, contest);
  return {
    name,
    async predict({ site, url }, html) {
      const startedAt = performance.now();
      const own = spiders[foldOf(site, spiders.length)] as Spider;
      const SITE_BOILERPLATE = boilerplate?.get(site);
      const cleaning = SITE_BOILERPLATE ? { ...own, settings: { ...own.settings, SITE_BOILERPLATE } } : own;
      const prediction = await predictWith(contest, cleaning, router, new Page(html, url));
      return { ...prediction, ms: performance.now() - startedAt };
    },
  };
}

/** The spider as it is, and with `siteAware` also with the boilerplate that it learns from each site's pages. */
function entriesOf(name: string, spider: Spider, contest: Contest): Contestant[] {
  const plain = running(name, spider, contest);
  if (!contest.input.siteAware) return [plain];
  return [plain, running(`${name}, site-aware`, spider, contest, boilerplateBySite(contest.pages, spider))];
}

async function spiderEntries(reference: FileInput, contest: Contest): Promise<Contestant[]> {
  const { runtime, input } = contest;
  const { definition, label } = await findSpiderSource(
    reference,
    await workspaceOf({ runtime, project: input.project }),
  );
  const settings = { ...input.settings, ...(input.focus && { EXTRACTION_FOCUS: input.focus }) };
  const spider = buildSpider(definition, { file: label, settings, plugins: runtime.plugins, root: runtime.root });
  return entriesOf(typeof reference === "string" ? reference : label, checkModel(spider, label), contest);
}

function chainEntries(name: string, contest: Contest): Contestant[] {
  const { focus, settings } = contest.input;
  const order = name.toLowerCase() === "default" ? undefined : name;
  return entriesOf(name, spiderForPage(contest.runtime, { order, focus, settings }), contest);
}

/** Another tool's output. `given` is `NAME=FOLDER`. */
function recorded(given: string, { runtime, pages, log }: Contest): Contestant {
  const [, name, folder] = /^([^=]+)=(.+)$/s.exec(given) ?? [];
  if (!name || !folder)
    throw new ConfigError({
      key: runtime.optionName("predictions"),
      problem: `"${given}" has no name`,
      fix: "Write it as NAME=DIR.",
    });
  const { read, missing } = predictionsIn(runtime.path(folder), pages);
  if (missing.length > 0)
    log(
      "warning",
      `${folder}: pages without a prediction score as empty text: ${missing.length}, such as ${missing[0]}.`,
    );
  return { name, predict: async (page) => read(page) };
}

/** The default chain, unless chains or spiders are named. Other tools come last. */
export async function contestantsOf(contest: Contest): Promise<Contestant[]> {
  const { extractors, order, predictions, spider } = contest.input;
  const spiders: Contestant[] = [];
  for (const reference of spider) spiders.push(...(await spiderEntries(reference, contest)));
  const alone = extractors.flatMap((list) => list.split(",").filter((name) => name.trim() !== ""));
  const named = [...order, ...alone].map((name) => name.trim());
  const chains = named.length + spiders.length > 0 ? named : ["default"];
  return [
    ...spiders,
    ...chains.flatMap((name) => chainEntries(name, contest)),
    ...predictions.map((given) => recorded(given, contest)),
  ];
}
