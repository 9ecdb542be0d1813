import { hostOf } from "../../core/urls.ts";
import { inlinesOf } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { textPieces } from "../../html/tree.ts";
import { essence } from "../words.ts";
import { hasType, linkedNodes, linkedTexts, plainText } from "./markup/json-ld.ts";
import { metaValues } from "./markup/meta-tags.ts";

/** What the page says that its site is called, most trusted first. */
export function declaredSiteNames(page: Page): string[] {
  const website = linkedNodes(page).find((node) => hasType(node, /^WebSite$/))?.name;
  return [
    ...metaValues(page, "og:site_name"),
    ...(typeof website === "string" ? [plainText(website)] : []),
    ...linkedTexts(page, "publisher"),
    ...metaValues(page, "application-name", "apple-mobile-web-app-title"),
  ].filter(Boolean);
}

const readUrl = (page: Page) => URL.parse(page.url ?? "");

export function siteHost(page: Page): string | undefined {
  const url = page.derive(readUrl);
  return url ? hostOf(url).replace(/^www\./, "") : undefined;
}

/** The path of the page's URL. Empty if the URL is unknown. */
export const pathOf = (page: Page) => page.derive(readUrl)?.pathname ?? "";

export const HOME_LINK = /^(?:(?:https?:)?\/\/[^/]+\/?|\/)$/;
const LOGO_WITHIN_BLOCKS = 3;

/** A link to the home page at the very top is the site's name, if the `<title>` or the author tag has it too. */
function logoTexts(page: Page): string[] {
  const [title = ""] = textPieces(page.named("title")[0] ?? page.document);
  return page.blocks
    .slice(0, LOGO_WITHIN_BLOCKS)
    .flatMap(inlinesOf)
    .flatMap((inline) => (inline.kind === "text" && HOME_LINK.test(inline.marks.href ?? "") ? inline.text.trim() : []))
    .filter((text) => title.includes(text) || metaValues(page, "author").includes(text));
}

function readSiteEssences(page: Page): Set<string> {
  const host = siteHost(page) ?? "";
  const hostLabels = host.split(".").slice(0, -1);
  const names = [...declaredSiteNames(page), ...logoTexts(page), host, ...hostLabels];
  return new Set(names.map(essence).filter(Boolean));
}

const OPENING_ARTICLE = /^the\s/i;

/** Whether the text is the site's declared name, its logo or its host, whatever the case and punctuation. */
export function isSiteName(page: Page, text: string): boolean {
  const names = page.derive(readSiteEssences);
  return (
    names.has(essence(text)) || (OPENING_ARTICLE.test(text) && names.has(essence(text.replace(OPENING_ARTICLE, ""))))
  );
}
