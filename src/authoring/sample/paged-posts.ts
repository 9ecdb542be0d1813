// Finds posts that go on over several pages. A next chapter, a next post and more comments have links much like theirs.
import { textLength } from "../../extract/extractor.ts";
import { headlineOf } from "../../extract/metadata/headline.ts";
import { essence } from "../../extract/words.ts";
import { matchText } from "../../html/match.ts";
import type { Page } from "../../html/page.ts";
import { contentPagesOf, isContent, type JudgedGroup, urlsOf } from "../judge/kinds.ts";
import type { PageProfile } from "../pages/profile.ts";
import { SEVERAL_TEASERS } from "../pages/teasers.ts";
import {
  asNumberedPage,
  type LinkToPart,
  linksToPart,
  linksToSecondPart,
  type PageNumbering,
  postKey,
} from "../urls/page-numbers.ts";
import type { Explorer } from "./explorer.ts";
import { unlessPageFails } from "./site-reader.ts";

/** A page of a post, and the address of the one after it. */
export interface PostPart {
  page: Page;
  next: string | undefined;
}

/** The search ends once so many posts have proved to have several pages, or so many links have proved false. */
const MAX_POSTS = 2;
const MAX_FALSE_LINKS = 3;
const MAX_PARTS_READ = 4;
/** A page of further comments has the post's text again. */
const MAX_SHARED_TEXT = 0.5;
const PAGE_IN_TITLE = /\W*(?:(?:page|seite|página|pagina) *\d+(?: *(?:of|von|de|di|sur|\/) *\d+)?|\(\d+ *\/ *\d+\))/giu;
const SAYS_TWO = /^\D{0,7}2\W?$/;

/** `/notes-2` is also what a second post of the same name is called, so there only a link that says "2" is believed. */
const isBelievable = ({ link, numbering }: LinkToPart) => numbering !== "ending" || SAYS_TWO.test(matchText(link));

const titleOf = ({ page }: PageProfile) => essence(headlineOf(page).title.replace(PAGE_IN_TITLE, ""));

/** Whether the second page has the first one's headline and another text. */
function continues(second: PageProfile, first: PageProfile): boolean {
  const secondTexts = new Set(second.page.blocks.map(({ text }) => text));
  const firstText = [...first.extracted];
  const repeated = firstText.filter(({ text }) => secondTexts.has(text));
  const hasNewText = textLength(repeated) < textLength(firstText) * MAX_SHARED_TEXT;
  return titleOf(second) === titleOf(first) && hasNewText && second.teasers < SEVERAL_TEASERS;
}

export class PagedPosts {
  /** The first few parts of each post that proved to have several. */
  readonly posts: PostPart[][] = [];
  readonly #explorer: Explorer;
  readonly #examined = new Set<PageProfile>();
  /** The ways in which the site was seen to number a post's pages. */
  readonly #numberings = new Set<PageNumbering>();
  /** The `postKey` of every URL that has been judged to be content. */
  readonly #contentKeys = new Set<string>();
  #falseLinks = 0;

  constructor(explorer: Explorer) {
    this.#explorer = explorer;
  }

  /** Such a page is fetched with its post, and needs no rule. */
  isLaterPage(url: string): boolean {
    if (this.#numberings.size === 0) return false;
    return asNumberedPage(url).some(
      ({ numbering, post }) => this.#numberings.has(numbering) && this.#contentKeys.has(post),
    );
  }

  /** True if `isLaterPage` may now hold for more URLs, so that the groups must be made again. */
  noteContent(groups: readonly JudgedGroup[]): boolean {
    const countBefore = this.#contentKeys.size;
    for (const url of urlsOf(groups.filter(isContent))) this.#contentKeys.add(postKey(url));
    return this.#numberings.size > 0 && this.#contentKeys.size > countBefore;
  }

  /** Reads on from one sampled content page that links to a second part. False if there is none to try. */
  async tryNextPost(groups: readonly JudgedGroup[], requestsLeft: number): Promise<boolean> {
    if (this.posts.length >= MAX_POSTS || this.#falseLinks >= MAX_FALSE_LINKS) return false;
    const post = this.#nextToTry(contentPagesOf(groups, this.#explorer.samples));
    if (!post) return false;
    // The first part is in the sample already, and costs no request.
    const parts = await this.#readParts(post.first, post.second.url, Math.min(1 + requestsLeft, MAX_PARTS_READ));
    if (parts.length > 1) {
      this.posts.push(parts);
      this.#numberings.add(post.second.numbering);
    } else {
      this.#falseLinks++;
    }
    return true;
  }

  #nextToTry(pages: PageProfile[]): { first: PageProfile; second: LinkToPart } | undefined {
    for (const first of pages) {
      // A thread may have hundreds of pages, each of which is an item.
      if (this.#examined.has(first) || first.isThread || first.record) continue;
      this.#examined.add(first);
      const second = linksToSecondPart(first.page).find(isBelievable);
      if (second) return { first, second };
    }
    return undefined;
  }

  async #readParts(first: PageProfile, secondUrl: string, most: number): Promise<PostPart[]> {
    const parts: PostPart[] = [{ page: first.page, next: secondUrl }];
    let url: string | undefined = secondUrl;
    while (url !== undefined && parts.length < most) {
      const number = parts.length + 1;
      const later: PageProfile | undefined = (await unlessPageFails(this.#explorer.fetch(url)))?.profile;
      if (!later || (number === 2 && !continues(later, first))) break;
      url = linksToPart(later.page, first.page.url ?? "", number + 1)[0]?.url;
      parts.push({ page: later.page, next: url });
    }
    return parts;
  }
}
