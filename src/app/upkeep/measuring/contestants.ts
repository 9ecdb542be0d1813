// What `eval` can score: chains, a spider, and other tools' output.

import type { JsonObject } from "../../../core/article.ts";
import { ConfigError } from "../../../core/errors.ts";
import { ARTICLE_CALLBACK } from "../../../core/extractor-names.ts";
import { namesIn } from "../../../core/input.ts";
import type { ItemValues } from "../../../core/item.ts";
import type { Log } from "../../../core/log.ts";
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
import { foldOf } from "../../../train/folds.ts";
import { type ExtractOptions, extractPage, ioFor, spiderForPage } from "../../pages/extract.ts";
import { checkModel } from "../../runtime/check-model.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { type InProject, inOwnWorkspace } from "../../runtime/workspace.ts";
import { findSpiderSource } from "../../spiders/find-spider.ts";
import { FOLD_FILE, foldFile } from "./labelled.ts";

export interface Contestant {
  name: string;
  predict(page: LabelledPage, html: string): Promise<Prediction>;
}

export interface ContestantOptions extends InProject, Pick<ExtractOptions, "focus" | "settings"> {
  /** Each is scored alone. */
  extractors?: string[] | undefined;
  /** Each is a chain, with commas between its names. */
  order?: string[] | undefined;
  spider?: string[] | undefined;
  /** Each is `NAME=DIR`. */
  predictions?: string[] | undefined;
  /** The folder that `train --folds` wrote. Each page gets the model that has not seen its site. */
  folds?: string | undefined;
  /** Also score each chain with the boilerplate that it learns, without the labels, from the pages of each site. */
  siteAware?: boolean | undefined;
}

const NOTHING = { content: "", markdown: "", title: null, author: null, date: null, fields: {} };

function predictionOf({ title, content, author, published_date, metadata }: Omit<ItemValues, "url">): Prediction {
  const markdown = typeof metadata.markdown === "string" ? metadata.markdown : (content ?? "");
  return { content: content ?? "", markdown, title, author, date: published_date, fields: metadata as JsonObject };
}

async function predictWith(runtime: Runtime, spider: Spider, router: Router, page: Page): Promise<Prediction> {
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
  const { article, attempts } = await extractPage(page, spider, ioFor(runtime, page, spider), {
    rendering: { html: page.html },
    withCleanHtml: false,
  });
  const item = articleItem(article, input, spider);
  return item ? predictionOf(item) : { ...NOTHING, failure: whyNoArticle(attempts) };
}

function foldModels(folder: string): string[] {
  const models = namesIn(folder)
    .filter((name) => FOLD_FILE.test(name))
    .map((_, fold) => foldFile(folder, fold));
  if (models.length > 1) return models;
  throw new ConfigError({
    file: folder,
    key: "--folds",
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

function running(
  runtime: Runtime,
  name: string,
  spider: Spider,
  folds: string | undefined,
  boilerplate?: Map<string, Boilerplate>,
): Contestant {
  const router = new Router(spider);
  const spiders =
    folds === undefined
      ? [spider]
      : foldModels(folds).map((LEARNED_MODEL) =>
          checkModel({ ...spider, settings: { ...spider.settings, LEARNED_MODEL } }),
        );
  return {
    name,
    async predict({ site, url }, html) {
      const startedAt = performance.now();
      const own = spiders[foldOf(site, spiders.length)] as Spider;
      const SITE_BOILERPLATE = boilerplate?.get(site) ?? own.settings.SITE_BOILERPLATE;
      const prediction = await predictWith(
        runtime,
        { ...own, settings: { ...own.settings, SITE_BOILERPLATE } },
        router,
        new Page(html, url),
      );
      return { ...prediction, ms: performance.now() - startedAt };
    },
  };
}

function recorded(given: string, pages: readonly LabelledPage[], log: Log): Contestant {
  const [, name, folder] = /^([^=]+)=(.+)$/s.exec(given) ?? [];
  if (!name || !folder)
    throw new ConfigError({ key: "--predictions", problem: `"${given}" has no name`, fix: "Write it as NAME=DIR." });
  const { read, missing } = predictionsIn(folder, pages);
  if (missing.length > 0)
    log(
      "warning",
      `${folder}: pages without a prediction score as empty text: ${missing.length}, such as ${missing[0]}.`,
    );
  return { name, predict: async (page) => read(page) };
}

/** The default chain, unless chains or spiders are named. */
export async function contestantsFor(
  pages: readonly LabelledPage[],
  options: ContestantOptions,
  log: Log,
): Promise<Contestant[]> {
  const { runtime, extractors = [], order = [], predictions = [], focus, settings, folds } = options;
  const entered = (name: string, spider: Spider) => [
    running(runtime, name, spider, folds),
    ...(options.siteAware
      ? [running(runtime, `${name}, site-aware`, spider, folds, boilerplateBySite(pages, spider))]
      : []),
  ];
  const spiders: Contestant[] = [];
  for (const reference of options.spider ?? []) {
    const { definition, label } = await inOwnWorkspace(options, (workspace) => findSpiderSource(reference, workspace));
    const spider = buildSpider(definition, {
      file: label,
      plugins: runtime.plugins,
      settings: { ...settings, ...(focus && { EXTRACTION_FOCUS: focus }) },
    });
    spiders.push(...entered(reference, checkModel(spider, label)));
  }
  const named = [...order, ...extractors.flatMap((list) => list.split(",").filter((name) => name.trim() !== ""))];
  const chains = (named.length + spiders.length > 0 ? named : ["default"]).flatMap((name) => {
    const chain = name.trim().toLowerCase() === "default" ? undefined : (name as unknown as ExtractOptions["order"]);
    return entered(name.trim(), spiderForPage(runtime, { order: chain, focus, settings }));
  });
  return [...spiders, ...chains, ...predictions.map((given) => recorded(given, pages, log))];
}
