// The commands, as methods on one runtime.
import * as app from "../app/index.ts";
import type { SpiderDefinition, SpiderSettings } from "../spider/definition.ts";
import type { Calls, OptionsOf } from "./calls.ts";
import { warnOfFunctions } from "./ignored-options.ts";
import { SpidersClient } from "./spiders-client.ts";

/** Use cases take settings as any record, and check them. Here the compiler can help too. */
interface TypedSettings {
  settings?: SpiderSettings | undefined;
}

type NewOptions = OptionsOf<typeof app.writeSpider, "url" | "format" | "settings"> &
  Omit<app.DestinationWish, "url"> &
  TypedSettings;

type ExportOptions = OptionsOf<typeof app.exportItems, "spider" | "format"> & {
  /** Default: by the ending of `output`. */
  format?: app.ExportFormat | undefined;
};

/** Made by `open()`. Every method takes `signal` and `log` among its options, and `project` where it has one. */
export class Scrapai {
  readonly spiders: SpidersClient;
  readonly #calls: Calls;

  constructor(calls: Calls) {
    this.#calls = calls;
    this.spiders = new SpidersClient(calls);
  }

  /** Writes a spider file from a small sample of the site. */
  async new(url: string, { output, force, ...options }: NewOptions = {}) {
    const wish = { url, name: options.name, output, force };
    const { name, path, format } = await app.spiderDestination(this.#calls.runtime, wish);
    const written = await this.#calls.run(app.writeSpider, { ...options, url, name, format });
    await app.writeWholeFile(path, [written.text]);
    return { ...written, path };
  }

  /**
   * `spider` is a stored name, a file's name in `spiders/`, a path, or a definition with a `name`.
   * An abort stops the crawl as Ctrl-C does: the promise resolves, and the next crawl resumes.
   * @throws CrawlError if nothing could be fetched, or a host stayed down
   */
  crawl(
    spider: string | SpiderDefinition,
    options: OptionsOf<typeof app.crawlSpider, "spider" | "settings"> & TypedSettings = {},
  ) {
    warnOfFunctions("crawl", spider, "spider");
    return this.#calls.run(app.crawlSpider, { ...options, spider });
  }

  /** Crawls every active spider. One that fails has an `error`, and does not stop the others. */
  crawlAll(options: OptionsOf<typeof app.crawlAll> = {}) {
    return this.#calls.run(app.crawlAll, options);
  }

  /** One spider's latest runs, or the last run of each. */
  crawlStatus(spider?: string, options: OptionsOf<typeof app.crawlStatus, "spider"> = {}) {
    return this.#calls.run(app.crawlStatus, { ...options, spider });
  }

  /** A spider's items, newest first, in constant memory. */
  items(spider: string, options: OptionsOf<typeof app.readItems, "spider"> = {}) {
    return this.#calls.read(app.readItems, { ...options, spider });
  }

  /** The items with these words, best first, each with a `snippet`. It knows "a phrase", OR, -word and prefix*. */
  search(spider: string, query: string, options: OptionsOf<typeof app.readItems, "spider" | "search"> = {}) {
    return this.#calls.read(app.readItems, { ...options, spider, search: query });
  }

  /** Each item that is new, changed or removed since `after`, once, in commit order. */
  changes(options: OptionsOf<typeof app.readChanges> = {}) {
    return this.#calls.read(app.readChanges, options);
  }

  /** Writes the items to a file, or as Markdown into a new folder. Without items, nothing is written. */
  async export(spider: string, output: string, options: ExportOptions = {}) {
    const { runtime } = this.#calls;
    const format = options.format ?? app.formatOfPath(output, runtime.optionName);
    const { input, context } = await this.#calls.split(app.exportItems, options);
    return app.saveExport(runtime, { ...input, spider, format, output }, context);
  }

  /**
   * Writes every page of WARC, WACZ and HTML files to a JSONL file. After an abort, the same call resumes.
   * @throws ScrapaiError `damaged_archive`, with a `summary`, once every good record has been written
   */
  extractAll(
    paths: string | string[],
    output: string,
    options: OptionsOf<typeof app.extractAll, "paths" | "output"> = {},
  ) {
    return this.#calls.run(app.extractAll, { ...options, paths, output });
  }

  /** What happened to a URL, and the change that would alter it. */
  why(spider: string, url: string, options: OptionsOf<typeof app.explainUrl, "spider" | "url"> = {}) {
    return this.#calls.run(app.explainUrl, { ...options, spider, url });
  }

  /** Compares a fresh sample with the history of one spider, or of each active one. */
  health(spider?: string, options: OptionsOf<typeof app.checkHealth, "spider"> = {}) {
    return this.#calls.run(app.checkHealth, { ...options, spider });
  }

  /** Finds new selectors after a redesign. Only `apply` saves them. */
  repair(spider: string, options: OptionsOf<typeof app.repairSpider, "spider"> = {}) {
    return this.#calls.run(app.repairSpider, { ...options, spider });
  }

  /** Applies the spider as it is now to its kept pages, with no request. */
  reextract(spider: string, options: OptionsOf<typeof app.reextractItems, "spider"> = {}) {
    return this.#calls.run(app.reextractItems, { ...options, spider });
  }

  /** As the function `extract`, but in a thread. */
  extract(
    html: string | Uint8Array,
    options: OptionsOf<typeof app.extractPage, "html" | "settings"> & TypedSettings = {},
  ) {
    return this.#calls.run(app.extractPage, { ...options, html });
  }

  /** Fetches one page, and finds its article. */
  extractUrl(url: string, options: OptionsOf<typeof app.extractUrl, "url" | "settings"> & TypedSettings = {}) {
    return this.#calls.run(app.extractUrl, { ...options, url });
  }

  /** Stops whatever is under way as its signal would, and lets go of the database and the threads. */
  close(): Promise<void> {
    return this.#calls.runtime.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
