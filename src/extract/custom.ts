import { readBlocks } from "../html/blocks.ts";
import { type Match, matchText } from "../html/match.ts";
import { parseHtml } from "../html/parse.ts";
import { hasSelectors } from "../spider/checks.ts";
import type { Extractor } from "./extractor.ts";
import { findDate, parseDateLeniently } from "./metadata/date-text/find-date.ts";
import { declaredLanguage } from "./metadata/markup/meta-tags.ts";
import { escapeHtml } from "./write/clean-html.ts";

const CORE_FIELDS = ["title", "content", "author", "date"];

/** A `meta` element has no text, only a value. */
export function textOf(match: Match | undefined): string | undefined {
  if (match === undefined) return undefined;
  const value = typeof match === "string" ? undefined : match.attribs.content?.trim();
  return matchText(match) || value;
}

export function dateOf(match: Match | undefined, language: string | undefined): string | undefined {
  const machineReadable = typeof match === "object" ? findDate(match.attribs.datetime ?? "", language) : undefined;
  const text = textOf(match);
  return machineReadable ?? (text ? parseDateLeniently(text, language) : undefined);
}

export function blocksOfMatch(match: Match) {
  return readBlocks(typeof match === "string" ? parseHtml(escapeHtml(match)) : match);
}

export const custom: Extractor = (page, settings) => {
  const selectors = settings.CUSTOM_SELECTORS;
  if (!hasSelectors(settings)) return { code: "no_selectors", message: "the spider has no CUSTOM_SELECTORS" };
  const matches = new Map(
    Object.entries(selectors).map(([field, selector]) => [field, selector.select(page.document, 1)[0]]),
  );
  const unmatched = ["title", "content"].find((field) => selectors[field] && matches.get(field) === undefined);
  if (unmatched)
    return { code: "no_match", message: `the ${unmatched} selector "${selectors[unmatched]?.source}" matched nothing` };
  const body = matches.get("content");
  if (body === undefined) return { code: "no_selectors", message: "CUSTOM_SELECTORS has no content selector" };
  const extras = [...matches].flatMap(([field, match]) =>
    CORE_FIELDS.includes(field) || match === undefined ? [] : [[field, textOf(match) ?? ""]],
  );
  return {
    blocks: blocksOfMatch(body),
    ...(!settings.CUSTOM_PARAGRAPHS && { content: textOf(body) ?? "" }),
    title: selectors.title ? (textOf(matches.get("title")) ?? "") : undefined,
    author: textOf(matches.get("author")) || undefined,
    date: dateOf(matches.get("date"), declaredLanguage(page)),
    metadata: () => Object.fromEntries(extras),
  };
};
