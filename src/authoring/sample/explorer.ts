// Fetches single pages of an unknown site, with a browser where they need one, and keeps the URLs that they show.
import type { Element } from "domhandler";
import { PageError } from "../../core/errors.ts";
import { withoutSessionIds } from "../../core/session-ids.ts";
import { withinPageTime } from "../../core/time-limit.ts";
import { repeatedEnding } from "../../core/url-growth.ts";
import { htmlEncoding } from "../../html/decode.ts";
import { matchText } from "../../html/match.ts";
import { Page } from "../../html/page.ts";
import { refreshTarget } from "../../html/refresh.ts";
import { contentType, isHtml, type Reply } from "../../net/reply.ts";
import type { Rendered } from "../../render/tab.ts";
import { hashRouteOf, itemUrl } from "../../spider/identity.ts";
import { linkedUrls } from "../../spider/links.ts";
import { Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import { type PageProfile, profileOf, type SampledUrl } from "../pages/profile.ts";
import { isRenewed, suspectNames } from "./session-parameters.ts";
import { type SiteReader, unlessPageFails } from "./site-reader.ts";

const MAX_KNOWN_URLS = 8000;
const MAX_REFRESH_HOPS = 3;
/** Once the browser has added nothing to this many pages, the site is taken not to need one. */
const MAX_FRUITLESS_RENDERS = 3;
/** A first page with fewer links than this may be an app's shell. A rendering that adds this many was worth it. */
const MIN_OWN_LINKS = 2;
const LINK_TAGS = new Set(["a", "area"]);

type FetchedPage = SampledUrl & { profile: PageProfile };

const siteOf = (url: string) => new URL(url).host.replace(/^www\./, "");
const textOf = ({ blocks }: Page) => blocks.map(({ text }) => text).join("\n");

/** Such as `<div id="app">Loading…</div>`, which a script is to fill. */
function isEmptyMount(element: Element): boolean {
  const canBeFound = element.attribs.id !== undefined || element.name === "main";
  const isContainer = /^(?:div|main|article|section|ul)$/.test(element.name);
  return isContainer && canBeFound && /^(?:load\w*\W*)?$/i.test(matchText(element));
}

export class Explorer {
  readonly samples = new Map<string, SampledUrl>();
  /** The site's URLs that a link, a sitemap or a feed has shown, in the form that `ownUrl` gives. */
  readonly known = new Set<string>();
  /** The URLs that were left out of `known`, since a relative link piles them up without end: `/a/more/more/`. */
  readonly piled = new Set<string>();
  /** Whether a link to a page of the site carries a tracking parameter. */
  hasTrackedLinks = false;
  /** The parameters such as `sid` that the site gives a new value at each visit. */
  readonly sessionParameters = new Set<string>();
  /** Whether the first page showed no links until its scripts had run. */
  startNeedsBrowser = false;
  /** Why a page that needed a browser got none. */
  browserFault: string | undefined;
  readonly reader: SiteReader;
  readonly #scout: Spider;
  readonly #router: Router;
  /** By the address that each page was at, after its redirects. */
  readonly #byFinalUrl = new Map<string, FetchedPage>();
  readonly #triedParameters = new Set<string>();
  /** The relative links, such as `more/`, that gave the page that they were on again. */
  readonly #piledEndings: string[] = [];
  #fruitlessRenders = 0;

  /** `scout` is the spider that `scoutFor` gives. */
  constructor(scout: Spider, reader: SiteReader) {
    this.#scout = scout;
    this.#router = new Router(scout);
    this.reader = reader;
  }

  get usesHashRoutes(): boolean {
    return [...this.known].some((url) => hashRouteOf(url) !== "");
  }

  /** The URL without tracking parameters and session ids. Undefined unless it is a page on the start URL's host. */
  ownUrl(url: string): string | undefined {
    if (siteOf(url) !== siteOf(this.#scout.startUrls[0] as string)) return undefined;
    // The scout has no rules, so any other refusal means that a crawl would never fetch the URL.
    const isCrawlable = this.#router.routeLink(url, () => true).refusal?.code === "no_rule";
    if (!isCrawlable) return undefined;
    const plain = withoutSessionIds(url, ({ name, isSure }) => isSure || this.sessionParameters.has(name));
    // Without a browser, a fragment is only a place in the page.
    return itemUrl(plain, { ...this.#scout.settings, HASH_ROUTES: this.startNeedsBrowser });
  }

  /** The page's links to other pages of the site, as they are written. */
  linksOf(page: Page): string[] {
    const links = [...linkedUrls(page, LINK_TAGS, this.#scout.settings).keys()];
    return links.filter((url) => this.ownUrl(url) !== undefined && url !== page.url);
  }

  addKnown(urls: Iterable<string>): void {
    for (const url of urls) {
      const own = this.ownUrl(url);
      if (own === undefined) continue;
      if (this.#isPiled(own)) this.piled.add(own);
      else if (this.known.size < MAX_KNOWN_URLS) this.known.add(own);
      this.hasTrackedLinks ||= /[?&]utm_/.test(url);
    }
  }

  /** Adds a page to the sample, and its links to the known URLs. @throws PageError, after noting the failure */
  async sample(url: string): Promise<PageProfile> {
    this.known.add(url);
    this.samples.set(url, { profile: undefined });
    const fetched = await this.fetch(url);
    const { page } = fetched.profile;
    await this.#findSessionIds(url, page);
    const finalUrl = this.ownUrl(page.url ?? "") ?? url;
    const piledEnding = this.#piledEndingOf(finalUrl, page);
    if (piledEnding) {
      this.#forgetPile(url, piledEnding);
      return fetched.profile;
    }
    // Two links that lead to one page must not count as two pages.
    const sampled = this.#byFinalUrl.get(finalUrl) ?? fetched;
    this.samples.set(url, sampled).set(finalUrl, sampled);
    this.#byFinalUrl.set(finalUrl, sampled);
    this.addKnown([finalUrl, ...this.linksOf(page)]);
    return sampled.profile;
  }

  /** Fetches a page without adding it to the sample. @throws PageError */
  async fetch(url: string, refreshHops = 0): Promise<FetchedPage> {
    const { settings } = this.#scout;
    const answer = await this.reader.read(url, this.startNeedsBrowser ? "rendered page" : "page");
    const { reply } = answer;
    if (!isHtml(reply)) throw new PageError("not_html", "it is not an HTML page");
    const { charset } = contentType(reply.headers);
    const page = Page.decode({ ...reply, charset }, settings.DEFAULT_CHARSET);
    const movedTo = withinPageTime(() => refreshTarget(page));
    if (movedTo && refreshHops < MAX_REFRESH_HOPS) return this.fetch(movedTo, refreshHops + 1);
    const rendered = this.#profileOfRendering(answer);
    if (rendered) return { profile: rendered, shell: page };
    const profile = withinPageTime(() => profileOf(page, settings));
    return this.#mayNeedScripts(profile) ? this.#tryRendering(reply, profile) : { profile };
  }

  /** Fetches a page again if its links have what may be session ids, unless those names have been tried. */
  async #findSessionIds(url: string, page: Page): Promise<void> {
    const links = this.linksOf(page);
    const untried = suspectNames(links).filter((name) => !this.#triedParameters.has(name));
    if (untried.length === 0) return;
    for (const name of untried) this.#triedParameters.add(name);
    const again = await unlessPageFails(this.fetch(url));
    if (!again) return;
    const secondLinks = this.linksOf(again.profile.page);
    for (const name of untried) if (isRenewed(name, links, secondLinks)) this.sessionParameters.add(name);
  }

  /** The relative link that led here, if this page only repeats the one that had the link. */
  #piledEndingOf(url: string, page: Page): string | undefined {
    const ending = repeatedEnding(url, this.linksOf(page));
    if (!ending) return undefined;
    const parent = this.samples.get(url.slice(0, -ending.length))?.profile?.page;
    return parent && textOf(parent) === textOf(page) ? ending : undefined;
  }

  /** Forgets the URL that showed the pile, and what the same link leads to from every other page. */
  #forgetPile(sampledUrl: string, ending: string): void {
    this.#piledEndings.push(ending);
    const alike = [...this.known].filter((url) => !this.samples.has(url) && this.#isPiled(url));
    for (const url of [sampledUrl, ...alike]) {
      this.known.delete(url);
      this.piled.add(url);
    }
    this.samples.delete(sampledUrl);
  }

  /** From the home page, the same relative link leads where it was meant to. */
  #isPiled(url: string): boolean {
    return this.#piledEndings.some((ending) => url.endsWith(ending) && url !== new URL(`/${ending}`, url).href);
  }

  get #isAtFirstPage(): boolean {
    return this.#byFinalUrl.size === 0;
  }

  #mayNeedScripts({ page, wall, article, isMostlyLinks }: PageProfile): boolean {
    if (this.#fruitlessRenders >= MAX_FRUITLESS_RENDERS || page.named("script").length === 0) return false;
    if (wall) return wall.code === "app_shell";
    if (this.#isAtFirstPage && this.linksOf(page).length < MIN_OWN_LINKS) return true;
    const mayLackText = !article || (this.#isAtFirstPage && isMostlyLinks);
    return mayLackText && page.elements.some(isEmptyMount);
  }

  #profileOfRendering({ reply, rendering }: Rendered): PageProfile | undefined {
    if (rendering?.failure) this.browserFault ??= rendering.failure.message;
    if (rendering?.html === undefined) return undefined;
    const { settings } = this.#scout;
    const encoding = htmlEncoding(reply.body, contentType(reply.headers).charset, settings.DEFAULT_CHARSET);
    const page = new Page(rendering.html, reply.url, encoding);
    return withinPageTime(() => profileOf(page, settings));
  }

  #showsMore(rendered: PageProfile, plain: PageProfile): boolean {
    const gainsLinks = this.linksOf(rendered.page).length >= this.linksOf(plain.page).length + MIN_OWN_LINKS;
    const gainsArticle = rendered.article !== null && plain.article === null;
    return gainsLinks || gainsArticle;
  }

  async #tryRendering(reply: Reply, plain: PageProfile): Promise<FetchedPage> {
    const rendered = this.#profileOfRendering(await this.reader.render(reply));
    if (!rendered || !this.#showsMore(rendered, plain)) {
      this.#fruitlessRenders++;
      return { profile: plain };
    }
    this.startNeedsBrowser ||= this.#isAtFirstPage;
    return { profile: rendered, shell: plain.page };
  }
}
