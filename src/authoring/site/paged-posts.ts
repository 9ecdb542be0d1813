// Finds posts that go on over several pages. A next chapter, a next post and more comments have links much like theirs.
import { PageError } from "../../core/errors.ts";
import { urlKey } from "../../core/urls.ts";
import { textLength } from "../../extract/extractor.ts";
import { headlineOf } from "../../extract/metadata/headline.ts";
import { essence } from "../../extract/words.ts";
import { matchText } from "../../html/match.ts";
import type { Page } from "../../html/page.ts";
import type { Explorer } from "./explorer.ts";
import type { PageFacts } from "./page-facts.ts";
import { contentFacts, type JudgedGroup } from "./verdicts.ts";

/** A page of a post, and the address of the one after it. */
export interface Part {
  page: Page;
  next: string | undefined;
}

/** Each captures what stands before the page's number, the number, and what stands after it. */
const PAGE_NUMBERS = {
  query: /^(.*?)[?&](?:page|pg|paged|pagenum|pageno|seite|pagina)=(\d{1,3})(&.*|)$/i,
  word: /^([^?]*?)[/_-](?:page|seite|pagina|p)[/_-]?(\d{1,3})(\.\w+|)\/?$/i,
  folder: /^([^?]*)\/(\d{1,3})()\/?$/,
  ending: /^([^?]*)[_,.-](\d{1,3})(\.\w+|)\/?$/,
};
const MAX_POSTS = 2;
const MAX_REFUTED = 3;
const MAX_READ_PARTS = 4;
/** A page of further comments has the post's text again. */
const MAX_SHARED_TEXT = 0.5;
const PAGE_IN_TITLE = /\W*(?:(?:page|seite|página|pagina) *\d+(?: *(?:of|von|de|di|sur|\/) *\d+)?|\(\d+ *\/ *\d+\))/giu;

/** The same for `/story`, `/story/` and `/story.html`, whose second page may be `/story/2`. */
const stemOf = (url: string) => urlKey(url).replace(/(?:\/index)?\.[a-z]{3,5}$|\/$/i, "");

/** The ways to read the URL as a later page of another. */
function readingsOf(url: string): { form: string; stem: string; number: number }[] {
  return Object.entries(PAGE_NUMBERS).flatMap(([form, pattern]) => {
    const [, before, number, after = ""] = pattern.exec(url.replace(/#.*/, "")) ?? [];
    if (before === undefined) return [];
    const first = before + (before.includes("?") ? after : after.replace(/^&/, "?"));
    return URL.canParse(first) ? { form, stem: stemOf(first), number: Number(number) } : [];
  });
}

/** The links on the page to the post's page of that number. */
export function linksToPart(page: Page, first: string, wanted: number) {
  const firstStem = stemOf(first);
  return [...page.named("a"), ...page.named("link")].flatMap((link) => {
    const url = page.resolve(link.attribs.href);
    const { form } = (url && readingsOf(url).find(({ stem, number }) => stem === firstStem && number === wanted)) || {};
    return url && form && !/#comment/i.test(url) ? { link, form, url: url.replace(/#.*/, "") } : [];
  });
}

/** `/notes-2` is also what a second post of the same name is called, so only a link that says "2" is believed. */
const linkToSecond = (page: Page) =>
  linksToPart(page, page.url ?? "", 2).find(
    ({ link, form }) => form !== "ending" || /^\D{0,7}2\W?$/.test(matchText(link)),
  );

const titleOf = ({ page }: PageFacts) => essence(headlineOf(page).title.replace(PAGE_IN_TITLE, ""));

function continues(later: PageFacts, first: PageFacts): boolean {
  const again = new Set(later.page.blocks.map(({ text }) => text));
  const own = [...first.extracted];
  const hasNewText = textLength(own.filter(({ text }) => again.has(text))) < textLength(own) * MAX_SHARED_TEXT;
  return titleOf(later) === titleOf(first) && hasNewText && later.teasers < 2;
}

export class PagedPosts {
  /** The first few parts of each post that proved to have several. */
  readonly posts: Part[][] = [];
  readonly #explorer: Explorer;
  readonly #examined = new Set<PageFacts>();
  readonly #forms = new Set<string>();
  readonly #contentStems = new Set<string>();
  #refuted = 0;

  constructor(explorer: Explorer) {
    this.#explorer = explorer;
  }

  /** Such a page is fetched with its post, and needs no rule. */
  isLaterPage(url: string): boolean {
    if (this.#forms.size === 0) return false;
    return readingsOf(url).some(({ form, stem }) => this.#forms.has(form) && this.#contentStems.has(stem));
  }

  /** Reads on from a sampled content page that seems to have more. True if the groups must be made again. */
  async examine(groups: readonly JudgedGroup[], requests: number): Promise<boolean> {
    const known = this.#contentStems.size;
    for (const { urls } of groups.filter(({ kind }) => kind === "content"))
      for (const url of urls) this.#contentStems.add(stemOf(url));
    if (this.#forms.size > 0 && this.#contentStems.size > known) return true;
    if (requests <= 0 || this.posts.length >= MAX_POSTS || this.#refuted >= MAX_REFUTED) return false;
    for (const facts of contentFacts(groups, this.#explorer.samples)) {
      // A thread may have hundreds of pages, each of which is an item.
      if (this.#examined.has(facts) || facts.isThread || facts.record) continue;
      this.#examined.add(facts);
      const second = linkToSecond(facts.page);
      if (!second) continue;
      const parts = await this.#readParts(facts, second.url, Math.min(requests + 1, MAX_READ_PARTS));
      if (parts.length === 1) this.#refuted++;
      else {
        this.posts.push(parts);
        this.#forms.add(second.form);
      }
      return true;
    }
    return false;
  }

  async #readParts(first: PageFacts, second: string, most: number): Promise<Part[]> {
    const parts: Part[] = [{ page: first.page, next: second }];
    for (let url: string | undefined = second; url !== undefined && parts.length < most; ) {
      const later = await this.#tryReading(url);
      if (!later || (parts.length === 1 && !continues(later, first))) break;
      url = linksToPart(later.page, first.page.url ?? "", parts.length + 2)[0]?.url;
      parts.push({ page: later.page, next: url });
    }
    return parts;
  }

  async #tryReading(url: string): Promise<PageFacts | undefined> {
    try {
      return (await this.#explorer.read(url)).facts;
    } catch (error) {
      if (error instanceof PageError) return undefined;
      throw error;
    }
  }
}
