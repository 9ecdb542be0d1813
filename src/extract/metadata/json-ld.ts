import { Parser } from "htmlparser2";
import type { Page } from "../../html/page.ts";
import { collapse, textPieces } from "../../html/tree.ts";
import { isRecord } from "../../spider/values.ts";

export type LinkedNode = Record<string, unknown>;

const MAX_DEPTH = 6;
const ARTICLE_TYPE = /Article$|Posting$|^(?:Report|Review|Recipe|HowTo|Question|VideoObject|PodcastEpisode)$/;
const PAGE_TYPE = /Page$/;

function collect(value: unknown, nodes: LinkedNode[], depth = 0): void {
  if (depth > MAX_DEPTH) return;
  if (Array.isArray(value)) for (const entry of value) collect(entry, nodes, depth + 1);
  if (!isRecord(value)) return;
  nodes.push(value);
  collect(value["@graph"], nodes, depth + 1);
  collect(value.mainEntity, nodes, depth + 1);
}

function readNodes(page: Page): LinkedNode[] {
  const nodes: LinkedNode[] = [];
  for (const script of page.named("script")) {
    if (!script.attribs.type?.toLowerCase().includes("ld+json")) continue;
    // Templates often leave raw line breaks inside strings, and a comment or a semicolon around the whole.
    const source = textPieces(script)
      .join("")
      .replace(/[\t\n]/g, " ");
    try {
      collect(
        JSON.parse(source.slice(source.search(/\{|\[\s*\{/)).replace(/(?<=[\]}])\s*(?:;|\/\/\s*\]\]>|-->)\s*$/, "")),
        nodes,
      );
    } catch {
      // Broken JSON-LD is common, and every field has other sources.
    }
  }
  return nodes;
}

export function hasType(node: LinkedNode, type: RegExp): boolean {
  return [node["@type"]].flat().some((name) => typeof name === "string" && type.test(name));
}

export function linkedNodes(page: Page): LinkedNode[] {
  return page.derive(readNodes);
}

function readSubjects(page: Page): LinkedNode[] {
  return [ARTICLE_TYPE, PAGE_TYPE].flatMap<LinkedNode>(
    (type) => linkedNodes(page).find((node) => hasType(node, type)) ?? [],
  );
}

function readById(page: Page): Map<unknown, LinkedNode> {
  return new Map(linkedNodes(page).map((node) => [node["@id"] ?? node, node]));
}

/** The values of a property of the article, or else of the page, with `@id` references followed. */
export function linkedValues(page: Page, property: string): unknown[] {
  const subject = page.derive(readSubjects).find((node) => node[property]);
  const byId = page.derive(readById);
  return [subject?.[property] ?? []]
    .flat()
    .map((value) => (isRecord(value) ? { ...byId.get(value["@id"]), ...value } : value));
}

/** JSON-LD strings often hold entities and tags that should not be there. */
export function plainText(markup: string): string {
  if (!/[&<]/.test(markup)) return collapse(markup);
  let text = "";
  new Parser({
    ontext(piece) {
      text += piece;
    },
  }).end(markup.replace(/<(?!\/?(?:a|b|i|em|strong|span|p|br|sup|sub)\b[^<>]*>)/gi, "&lt;"));
  return collapse(text);
}

/** A property's values as text; of an object, the value under `key`. */
export function linkedTexts(page: Page, property: string, key = "name"): string[] {
  return linkedValues(page, property)
    .flatMap((value) => (isRecord(value) ? value[key] : value))
    .flatMap((value) => (typeof value === "string" ? plainText(value) || [] : []));
}
