// Fetches single pages of an unknown site, with a browser where they need one, and keeps the URLs that they show.
import { PageError } from "../../core/errors.ts";
import { withoutSessionIds } from "../../core/session-ids.ts";
import { withinPageTime } from "../../core/time-limit.ts";
import { repeatedEnding } from "../../core/url-growth.ts";
import type { Prober } from "../../crawl/prober.ts";
import { htmlEncoding } from "../../html/decode.ts";
import { matchText } from "../../html/match.ts";
import { Page } from "../../html/page.ts";
import { refreshTarget } from "../../html/refresh.ts";
import { contentType, isHtml } from "../../net/reply.ts";
import type { Rendered } from "../../render/tab.ts";
import { hashRouteOf, itemUrl } from "../../spider/identity.ts";
import { linkedUrls } from "../../spider/links.ts";
import { Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import { factsOf, type PageFacts } from "./page-facts.ts";
import { isRenewed, suspectNames } from "./session-parameters.ts";
import type { Sample } from "./verdicts.ts";

const MAX_KNOWN_URLS = 8000;
const MAX_FRUITLESS_RENDERS = 3;
const MIN_OWN_LINKS = 2;
const LINK_TAGS = new Set(["a", "area"]);

const siteOf = (url: string) => new URL(url).host.replace(/^www\./, "");
const textOf = ({ blocks }: Page) => blocks.map(({ text }) => text).join("\n");

/** The way to the site. It stays on the main thread, where the hosts' pace is kept. */
export interface SiteReader extends Pick<Prober, "read" | "render"> {
  /** How many requests have been made so far. */
  requestCount(): Promise<number>;
}

export class Explorer {
  readonly samples = new Map<string, Sample>();
  readonly known = new Set<string>();
  /** Whether a link to a page of the site carries a tracking parameter. */
  hasTrackedLinks = false;
  /** The parameters such as `sid` that the site gives a new value at each visit. */
  readonly sessionParameters = new Set<string>();
  /** Whether the first page showed no links until its scripts had run. */
  startNeedsBrowser = false;
  /** Why a page that needed a browser got none. */
  browserFault: string | undefined;
  readonly prober: SiteReader;
  readonly #spider: Spider;
  readonly #router: Router;
  readonly #byAddress = new Map<string, Sample>();
  readonly #triedParameters = new Set<string>();
  readonly #piledEndings: string[] = [];
  #fruitlessRenders = 0;

  /** The spider has one start URL, no rules, and `HASH_ROUTES` on. */
  constructor(spider: Spider, prober: SiteReader) {
    this.#spider = spider;
    this.#router = new Router(spider);
    this.prober = prober;
  }

  /** The URL without tracking parameters and session ids, if it is a page of this very host. */
  own(url: string): string | undefined {
    const isOwn =
      siteOf(url) === siteOf(this.#spider.startUrls[0] as string) &&
      this.#router.routeLink(url, () => true).refusal?.code === "no_rule";
    // Without a browser, a fragment is only a place in the page.
    const settings = { ...this.#spider.settings, HASH_ROUTES: this.startNeedsBrowser };
    return isOwn ? itemUrl(this.#withoutSessionIds(url), settings) : undefined;
  }

  #withoutSessionIds(url: string): string {
    return withoutSessionIds(url, ({ name, isSure }) => isSure || this.sessionParameters.has(name));
  }

  /** Fetches a page again if its links have what may be session ids, unless those names have been tried. */
  async #findSessionIds(url: string, page: Page): Promise<void> {
    const links = this.linksOf(page);
    const untried = suspectNames(links).filter((name) => !this.#triedParameters.has(name));
    if (untried.length === 0) return;
    for (const name of untried) this.#triedParameters.add(name);
    try {
      const again = this.linksOf((await this.read(url)).facts.page);
      for (const name of untried) if (isRenewed(name, links, again)) this.sessionParameters.add(name);
    } catch (error) {
      if (!(error instanceof PageError)) throw error;
    }
  }

  /** Whether a relative link gave the page that it was on again. If so, that link is forgotten on every page. */
  #leavesPile(address: string, page: Page): boolean {
    const ending = repeatedEnding(address, this.linksOf(page));
    const parent = ending && this.samples.get(address.slice(0, -ending.length))?.facts?.page;
    if (!ending || !parent || textOf(parent) !== textOf(page)) return false;
    this.#piledEndings.push(ending);
    for (const url of this.known) if (!this.samples.has(url) && this.#isPiled(url)) this.known.delete(url);
    return true;
  }

  /** From the home page, the same relative link leads where it was meant to. */
  #isPiled(url: string): boolean {
    return this.#piledEndings.some((ending) => url.endsWith(ending) && url !== new URL(`/${ending}`, url).href);
  }

  note(urls: Iterable<string>): void {
    for (const url of urls) {
      const own = this.own(url);
      if (own && !this.#isPiled(own) && this.known.size < MAX_KNOWN_URLS) this.known.add(own);
      this.hasTrackedLinks ||= own !== undefined && /[?&]utm_/.test(url);
    }
  }

  linksOf(page: Page): string[] {
    return [...linkedUrls(page, LINK_TAGS, this.#spider.settings).keys()].filter(
      (url) => this.own(url) !== undefined && url !== page.url,
    );
  }

  /** Fetches a page without making it a sample. @throws PageError */
  async read(url: string, hops = 0): Promise<Sample & { facts: PageFacts }> {
    const fetched = await this.prober.read(url, this.startNeedsBrowser ? "rendered page" : "page");
    const { reply } = fetched;
    if (!isHtml(reply)) throw new PageError("not_html", "it is not an HTML page");
    const { charset } = contentType(reply.headers);
    const page = Page.decode({ ...reply, charset }, this.#spider.settings.DEFAULT_CHARSET);
    const movedTo = withinPageTime(() => refreshTarget(page));
    if (movedTo && hops < 3) return this.read(movedTo, hops + 1);
    const rendered = this.#factsOfRendering(fetched);
    if (rendered) return { facts: rendered, shell: page };
    const facts = withinPageTime(() => factsOf(page, this.#spider.settings));
    return this.#mayNeedScripts(facts) ? this.#tryRendering(fetched, facts) : { facts };
  }

  /** @throws PageError, after noting that the page could not be had */
  async sample(url: string): Promise<PageFacts> {
    this.known.add(url);
    this.samples.set(url, { facts: undefined });
    const fresh = await this.read(url);
    await this.#findSessionIds(url, fresh.facts.page);
    const address = this.own(fresh.facts.page.url ?? "") ?? url;
    if (this.#leavesPile(address, fresh.facts.page)) {
      this.known.delete(url);
      this.samples.delete(url);
      return fresh.facts;
    }
    // Two links that lead to one page must not count as two pages.
    const sample = this.#byAddress.get(address) ?? fresh;
    for (const key of [url, address]) this.samples.set(key, sample);
    this.#byAddress.set(address, sample);
    this.note([address, ...this.linksOf(fresh.facts.page)]);
    return sample.facts as PageFacts;
  }

  get usesHashRoutes(): boolean {
    return [...this.known].some((url) => hashRouteOf(url) !== "");
  }

  #factsOfRendering({ reply, rendering }: Rendered): PageFacts | undefined {
    if (rendering?.failure) this.browserFault ??= rendering.failure.message;
    if (rendering?.html === undefined) return undefined;
    const { settings } = this.#spider;
    const encoding = htmlEncoding(reply.body, contentType(reply.headers).charset, settings.DEFAULT_CHARSET);
    const page = new Page(rendering.html, reply.url, encoding);
    return withinPageTime(() => factsOf(page, settings));
  }

  #mayNeedScripts({ page, wall, article, isMostlyLinks }: PageFacts): boolean {
    if (
      this.#fruitlessRenders >= MAX_FRUITLESS_RENDERS ||
      page.named("script").length === 0 ||
      (wall && wall.code !== "app_shell")
    )
      return false;
    const hasEmptyMount = () =>
      page.elements.some(
        (element) =>
          /^(?:div|main|article|section|ul)$/.test(element.name) &&
          (element.attribs.id !== undefined || element.name === "main") &&
          /^(?:load\w*\W*)?$/i.test(matchText(element)),
      );
    const isFirst = this.#byAddress.size === 0;
    return (
      wall !== undefined ||
      (isFirst && this.linksOf(page).length < MIN_OWN_LINKS) ||
      ((!article || (isFirst && isMostlyLinks)) && hasEmptyMount())
    );
  }

  async #tryRendering({ reply }: Rendered, plain: PageFacts): Promise<Sample & { facts: PageFacts }> {
    const facts = this.#factsOfRendering(await this.prober.render(reply));
    const gainsLinks =
      facts !== undefined && this.linksOf(facts.page).length >= this.linksOf(plain.page).length + MIN_OWN_LINKS;
    if (!facts || !(gainsLinks || (facts.article && !plain.article))) {
      this.#fruitlessRenders++;
      return { facts: plain };
    }
    this.startNeedsBrowser ||= this.#byAddress.size === 0;
    return { facts, shell: plain.page };
  }
}
