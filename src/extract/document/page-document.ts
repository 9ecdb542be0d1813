// From a parsed page to its document. It does no I/O, so it runs in any thread.
import type { Element } from "domhandler";
import type { Article } from "../../core/article.ts";
import type { Block } from "../../html/block.ts";
import { readBlocks } from "../../html/blocks.ts";
import type { Page } from "../../html/page.ts";
import type { Settings } from "../../spider/settings.ts";
import { textLength } from "../extractor.ts";
import { wallOf } from "../walls/wall.ts";
import { writeCleanHtml } from "../write/clean-html.ts";
import { writeMarkdown } from "../write/markdown.ts";
import { asSentence, type DocumentContent, type DocumentOptions, type DocumentWarning, inFormats } from "./document.ts";
import { articleHtml, articleMarkdown, articleOf, blocksBesideMenus, lossWarnings } from "./main-text.ts";
import { cleanCopies, writeMarkup } from "./markup.ts";
import { metadataOf } from "./metadata.ts";
import { attributeValues, elementsFrom, imagesAmong, linksAmong } from "./references.ts";
import { type SelectedParts, selectParts } from "./selection.ts";

/** The chosen part of a page, ready to be written. */
interface ChosenText {
  markdown(): string;
  html(): string;
  /** Where links and images are looked for. */
  elements: readonly Element[];
  warnings: DocumentWarning[];
}

const NO_TEXT: DocumentWarning = { code: "no_content", message: "The page shows no text." };
const NO_MATCH: DocumentWarning = {
  code: "no_match",
  message: "The selectors to include match nothing that is shown.",
};

const unlessText = (blocks: readonly Block[]) => (textLength(blocks) > 0 ? [] : [NO_TEXT]);
const resolverOf = (page: Page) => (reference: string) => page.resolve(reference);

function includedText(page: Page, parts: SelectedParts): ChosenText {
  const copies = cleanCopies(page, parts);
  return {
    markdown: () => writeMarkdown(copies.flatMap(readBlocks), resolverOf(page)),
    html: () => writeMarkup(copies),
    elements: elementsFrom(copies),
    warnings: copies.length === 0 ? [NO_MATCH] : [],
  };
}

function wholeText(page: Page, parts: SelectedParts): ChosenText {
  const { blocks, elements } = parts.trimmed;
  return {
    markdown: () => writeMarkdown(blocks, resolverOf(page)),
    html: () => writeMarkup(cleanCopies(page, parts)),
    elements,
    warnings: unlessText(blocks),
  };
}

/** Links and images are still those of the whole page, since a menu's links are what leads on. */
function mainText(page: Page, { trimmed }: SelectedParts, article: Article | null): ChosenText {
  const { elements } = trimmed;
  if (article) {
    const warnings = lossWarnings(article);
    return { markdown: () => articleMarkdown(article), html: () => articleHtml(article), elements, warnings };
  }
  const blocks = blocksBesideMenus(trimmed);
  return {
    markdown: () => writeMarkdown(blocks, resolverOf(page)),
    html: () => writeCleanHtml(blocks, resolverOf(page)),
    elements,
    warnings: unlessText(blocks),
  };
}

function chosenText(page: Page, parts: SelectedParts, article: Article | null, options: DocumentOptions): ChosenText {
  if (options.includeTags.length > 0) return includedText(page, parts);
  return options.onlyMainContent ? mainText(page, parts, article) : wholeText(page, parts);
}

/** A shell that carries its article as data has given what was wanted. */
function wallWarnings(page: Page, article: Article | null, settings: Settings): DocumentWarning[] {
  const wall = article ? undefined : wallOf(page, settings);
  if (!wall) return [];
  const isShell = wall.code === "app_shell";
  const message = isShell ? "The page looks like an application that has not shown its content." : wall.message;
  return [{ code: wall.code, message: asSentence(message) }];
}

/** `page` is the rendering, if there is one. `settings` should have `DOCUMENT_SETTINGS`. @throws PageError past a page's limits */
export function documentOf(page: Page, options: DocumentOptions, settings: Settings): DocumentContent {
  const parts = selectParts(page, options);
  const article = articleOf(parts.trimmed, settings, options.formats.includes("html"));
  const text = chosenText(page, parts, article, options);
  const attributes = options.attributes.map((query) => ({ ...query, values: attributeValues(page, query) }));
  return {
    ...inFormats(options.formats, {
      markdown: text.markdown,
      html: text.html,
      raw_html: () => page.html,
      links: () => linksAmong(text.elements, page),
      images: () => imagesAmong(text.elements, page),
    }),
    ...(attributes.length > 0 && { attributes }),
    ...(options.findsLeads && { leads: linksAmong(page.elements, page).map(({ url }) => url) }),
    metadata: metadataOf(page, article),
    warnings: [...wallWarnings(page, article, settings), ...text.warnings],
  };
}
