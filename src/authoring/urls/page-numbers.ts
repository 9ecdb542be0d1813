// Reads a URL such as `/story/2` or `/story?page=2` as a later page of a post.
import type { Element } from "domhandler";
import { urlKey } from "../../core/urls.ts";
import type { Page } from "../../html/page.ts";

/** The ways to number pages. Each captures what stands before the number, the number, and what stands after it. */
const NUMBERINGS = {
  query: /^(.*?)[?&](?:page|pg|paged|pagenum|pageno|seite|pagina)=(\d{1,3})(&.*|)$/i,
  word: /^([^?]*?)[/_-](?:page|seite|pagina|p)[/_-]?(\d{1,3})(\.\w+|)\/?$/i,
  folder: /^([^?]*)\/(\d{1,3})()\/?$/,
  ending: /^([^?]*)[_,.-](\d{1,3})(\.\w+|)\/?$/,
};

export type PageNumbering = keyof typeof NUMBERINGS;

interface NumberedPage {
  numbering: PageNumbering;
  /** The `postKey` of the first page. */
  post: string;
  number: number;
}

export interface LinkToPart {
  link: Element;
  url: string;
  numbering: PageNumbering;
}

const withoutHash = (url: string) => url.replace(/#.*/, "");

/** The same for `/story`, `/story/` and `/story.html`, whose second page may be `/story/2`. */
export const postKey = (url: string) => urlKey(url).replace(/(?:\/index)?\.[a-z]{3,5}$|\/$/i, "");

/** Each way in which the URL can be read as a numbered page of another. */
export function asNumberedPage(url: string): NumberedPage[] {
  return (Object.keys(NUMBERINGS) as PageNumbering[]).flatMap((numbering) => {
    const [, before, number, after = ""] = NUMBERINGS[numbering].exec(withoutHash(url)) ?? [];
    if (before === undefined) return [];
    const firstPage = before + (before.includes("?") ? after : after.replace(/^&/, "?"));
    return URL.canParse(firstPage) ? { numbering, post: postKey(firstPage), number: Number(number) } : [];
  });
}

/** The links on `page` that lead to the page with this number, of the post that starts at `firstUrl`. */
export function linksToPart(page: Page, firstUrl: string, number: number): LinkToPart[] {
  const post = postKey(firstUrl);
  return [...page.named("a"), ...page.named("link")].flatMap((link) => {
    const url = page.resolve(link.attribs.href);
    if (!url || /#comment/i.test(url)) return [];
    const found = asNumberedPage(url).find((other) => other.post === post && other.number === number);
    return found ? { link, url: withoutHash(url), numbering: found.numbering } : [];
  });
}

export const linksToSecondPart = (page: Page) => linksToPart(page, page.url ?? "", 2);
