// The metadata that every article has, whichever extractor won.

import type { Element } from "domhandler";
import type { ArticleMetadata, Image, Provenance, Video } from "../../core/article.ts";
import { withoutFragment } from "../../core/urls.ts";
import { type Block, inlinesOf } from "../../html/block.ts";
import { visibleText } from "../../html/blocks.ts";
import { isInert } from "../../html/inert.ts";
import type { Page } from "../../html/page.ts";
import { closest } from "../../html/tree.ts";
import type { Settings } from "../../spider/settings.ts";
import { judgedOnce } from "../judged-once.ts";
import { isAside } from "../trafilatura/furniture.ts";
import { writeMarkdown } from "../write/markdown.ts";
import { fingerprint } from "./fingerprint.ts";
import { languageOf } from "./language.ts";
import { linkedNodes, linkedTexts } from "./markup/json-ld.ts";
import { hasRelation, metaValues } from "./markup/meta-tags.ts";
import { declaredSiteNames, siteHost } from "./site.ts";

const MAX_LABELS = 50;
const MAX_LABEL_CHARS = 100;
const CREATIVE_COMMONS_URL = /creativecommons\.org\/(?:licenses|publicdomain)\/(?<kind>[a-z-]+)\/(?<version>\d\.\d)/;
const PDF_PATH = /^[^?#]*\.pdf\s*(?:$|[?#])/i;

function distinctBy<T>(values: T[], key: (value: T) => string): T[] {
  const firsts = new Map<string, T>();
  for (const value of values) if (!firsts.has(key(value))) firsts.set(key(value), value);
  return [...firsts.values()];
}

/** Tidies a list of tags or categories. */
function labels(values: string[]): string[] {
  const trimmed = values
    .map((value) => value.trim())
    .filter((value) => value !== "" && value.length <= MAX_LABEL_CHARS);
  return distinctBy(trimmed, (value) => value.toLowerCase()).slice(0, MAX_LABELS);
}

function linkLabels(page: Page, test: (link: Element) => boolean): string[] {
  return page
    .named("a")
    .filter((link) => link.attribs.rel !== undefined && test(link) && !closest(link, isAside))
    .map(visibleText);
}

function categoriesOf(page: Page): string[] {
  return labels([
    ...metaValues(page, "article:section"),
    ...linkedTexts(page, "articleSection"),
    ...linkLabels(page, (link) => hasRelation(link, "category")),
  ]);
}

function tagsOf(page: Page): string[] {
  const keywordLists = [...metaValues(page, "keywords", "news_keywords"), ...linkedTexts(page, "keywords")];
  return labels([
    ...metaValues(page, "article:tag"),
    ...keywordLists.flatMap((list) => list.split(/[,;，]/)),
    ...linkLabels(page, (link) => hasRelation(link, "tag") && !hasRelation(link, "category")),
  ]);
}

/** Outside the footer, a link to Creative Commons is more often the licence of a photograph. */
const isCreativeCommonsFooterLink = (link: Element) =>
  link.attribs.href?.includes("creativecommons.org/") && closest(link, ({ name }) => name === "footer");

/** A name such as "CC BY-SA 4.0" for a Creative Commons licence. For any other, the page's own words or URL. */
function licenseOf(page: Page): string | null {
  const links = page.named("a").concat(page.named("link"));
  const link = links.find((candidate) => hasRelation(candidate, "license")) ?? links.find(isCreativeCommonsFooterLink);
  const declared =
    link?.attribs.href ?? linkedTexts(page, "license", "url")[0] ?? metaValues(page, "dcterms.license", "dc.rights")[0];
  const { kind, version } = CREATIVE_COMMONS_URL.exec(declared ?? "")?.groups ?? {};
  if (kind) return kind === "zero" ? `CC0 ${version}` : `CC ${kind.toUpperCase()} ${version}`;
  if (!link) return declared ?? null;
  return visibleText(link) || (page.resolve(declared) ?? null);
}

/** JSON-LD may give it as a boolean, as "True", or as "https://schema.org/True". */
function accessibleForFree(page: Page): boolean | null {
  const declared = String(
    linkedNodes(page).find((node) => node.isAccessibleForFree !== undefined)?.isAccessibleForFree,
  );
  if (/true$/i.test(declared)) return true;
  return /false$/i.test(declared) ? false : null;
}

export function pdfLinks(page: Page): string[] {
  const references = page
    .named("a")
    .filter((link) => PDF_PATH.test(link.attribs.href ?? "") && !isInert(link))
    .map((link) => link.attribs.href);
  return [...new Set(references.flatMap((reference) => page.resolve(reference) ?? []).map(withoutFragment))];
}

const readResolver = (page: Page) => judgedOnce((reference) => page.resolve(reference));

/** `page.resolve` for an article's addresses, which its list of images and each of its formats ask for. */
export const resolverOf = (page: Page) => page.derive(readResolver);

function mediaOf(page: Page, blocks: readonly Block[]): { images: Image[]; videos: Video[] } {
  const resolve = resolverOf(page);
  const images: Image[] = [];
  const videos: Video[] = [];
  for (const block of blocks) {
    if (block.kind === "video") videos.push({ src: resolve(block.src) ?? "", type: block.type });
    for (const inline of inlinesOf(block))
      if (inline.kind === "image") images.push({ src: resolve(inline.src) ?? "", alt: inline.alt });
  }
  const usable = <T extends { src: string }>(media: T[]) =>
    distinctBy(media, ({ src }) => src).filter(({ src }) => src !== "");
  return { images: usable(images), videos: usable(videos) };
}

export function commonMetadata(
  page: Page,
  blocks: readonly Block[],
  content: string,
  provenance: Provenance,
  settings: Settings,
): ArticleMetadata {
  const { images, videos } = mediaOf(page, blocks);
  const canonical = page.named("link").find((link) => hasRelation(link, "canonical"));
  const declaredImages = [
    ...metaValues(page, "og:image", "og:image:url", "twitter:image", "twitter:image:src"),
    ...linkedTexts(page, "image", "url"),
  ];
  const isWanted = { link: settings.INCLUDE_LINKS, image: settings.INCLUDE_IMAGES };
  return {
    description:
      metaValues(page, "description", "og:description", "twitter:description")[0] ??
      linkedTexts(page, "description")[0] ??
      null,
    sitename: declaredSiteNames(page)[0] ?? siteHost(page) ?? null,
    categories: categoriesOf(page),
    tags: tagsOf(page),
    fingerprint: fingerprint(content),
    license: licenseOf(page),
    language: languageOf(page, content),
    canonical_url: page.resolve(canonical?.attribs.href ?? metaValues(page, "og:url")[0]) ?? null,
    accessible_for_free: accessibleForFree(page),
    provenance,
    pdf_links: pdfLinks(page),
    top_image: declaredImages.map((src) => page.resolve(src)).find(Boolean) ?? images[0]?.src ?? null,
    images,
    videos,
    markdown: writeMarkdown(blocks, (reference, use) => (isWanted[use] ? resolverOf(page)(reference) : undefined)),
  };
}
