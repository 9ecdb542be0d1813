// Reads the schema.org data in a page's JSON-LD scripts. "Linked" in a name here stands for "from JSON-LD".
import type { Element } from "domhandler";
import { Parser } from "htmlparser2";
import type { Page } from "../../../html/page.ts";
import { collapse, textPieces } from "../../../html/tree.ts";
import { isRecord } from "../../../spider/values.ts";
import { OTHER_ITEM } from "./microdata.ts";
import { parseSloppyJson } from "./sloppy-json.ts";

export type LinkedNode = Record<string, unknown>;

const MAX_DEPTH = 6;
const ARTICLE_TYPE = /Article$|Posting$|(?:^|[/:])(?:Report|Review|Recipe|HowTo|Question)$/i;
/** A video is the subject only of a page that has no article. */
const MEDIA_TYPE = /(?:VideoObject|PodcastEpisode)$/i;
const PAGE_TYPE = /Page$/i;
const VOCABULARY_PREFIX = /^(?:schema:|https?:\/\/schema\.org\/)/;

/** Turns keys such as `schema:author` into `author`. */
export function withShortKeys(node: LinkedNode): LinkedNode {
  if (!Object.keys(node).some((key) => VOCABULARY_PREFIX.test(key))) return node;
  return Object.fromEntries(Object.entries(node).map(([key, value]) => [key.replace(VOCABULARY_PREFIX, ""), value]));
}

function collect(value: unknown, nodes: LinkedNode[], depth = 0): void {
  if (depth > MAX_DEPTH) return;
  if (Array.isArray(value)) for (const entry of value) collect(entry, nodes, depth + 1);
  if (!isRecord(value)) return;
  const node = withShortKeys(value);
  nodes.push(node);
  // An object without a type is only a wrapper, such as the `{"0": …}` that PHP makes of a list with a gap.
  const inner = node["@type"] === undefined ? Object.values(node) : [node["@graph"], node.mainEntity];
  for (const entry of inner) collect(entry, nodes, depth + 1);
}

export const isLinkedData = ({ attribs }: Element) => attribs.type?.toLowerCase().includes("ld+json") ?? false;

/** A page shares its scripts with its `ownPage`. */
const dataOfScripts = new WeakMap<Element, unknown>();

function readNodes(page: Page): LinkedNode[] {
  const nodes: LinkedNode[] = [];
  for (const script of page.named("script").filter(isLinkedData)) {
    if (!dataOfScripts.has(script)) dataOfScripts.set(script, parseSloppyJson(textPieces(script).join("")));
    collect(dataOfScripts.get(script), nodes);
  }
  return nodes;
}

/** JSON-LD may write a list of one value as that value. */
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);

export function hasType(node: LinkedNode, type: RegExp): boolean {
  return listOf(node["@type"]).some((name) => typeof name === "string" && type.test(name));
}

export function linkedNodes(page: Page): LinkedNode[] {
  return page.derive(readNodes);
}

/** The nodes that describe the page itself: its article, then its `WebPage`. */
function readSubjects(page: Page): LinkedNode[] {
  const firstOf = (type: RegExp) => linkedNodes(page).find((node) => hasType(node, type));
  return [firstOf(ARTICLE_TYPE) ?? firstOf(MEDIA_TYPE), firstOf(PAGE_TYPE)].filter((node) => node !== undefined);
}

function readById(page: Page): Map<unknown, LinkedNode> {
  // A node that has only an `@id` is a reference, and must not hide the node that it refers to.
  const described = linkedNodes(page).filter((node) => Object.keys(node).length > 1);
  return new Map(described.map((node) => [node["@id"] ?? node, node]));
}

/** JSON-LD may wrap a list or a plain value in an object. */
function unwrapped(value: unknown): unknown {
  return isRecord(value) ? (value["@list"] ?? value["@set"] ?? value["@value"] ?? value) : value;
}

/** The values of a property of the article, or else of the page, with `@id` references followed. */
export function linkedValues(page: Page, property: string): unknown[] {
  const subject = page.derive(readSubjects).find((node) => node[property]);
  if (!subject) return [];
  const byId = page.derive(readById);
  return listOf(subject[property])
    .flatMap(unwrapped)
    .map((value) => (isRecord(value) ? { ...byId.get(value["@id"]), ...withShortKeys(value) } : value));
}

/** Any `<` that does not open one of the tags that are common in titles. It is text, as in "List<T>". */
const LITERAL_ANGLE = /<(?!\/?(?:a|b|i|em|strong|span|p|br|sup|sub)\b[^<>]*>)/gi;

/** JSON-LD strings often hold entities and tags that should not be there. */
export function plainText(markup: string): string {
  if (!/[&<]/.test(markup)) return collapse(markup);
  let text = "";
  new Parser({
    ontext(piece) {
      text += piece;
    },
  }).end(markup.replace(LITERAL_ANGLE, "&lt;"));
  return collapse(text);
}

function textsOf(values: unknown[], key: string): string[] {
  const texts: string[] = [];
  for (const value of values) {
    for (const written of listOf(isRecord(value) ? value[key] : value)) {
      const text = typeof written === "string" ? plainText(written) : "";
      if (text !== "") texts.push(text);
    }
  }
  return texts;
}

/** A property's values as text. A value that is an object gives what it has under `key`. */
export function linkedTexts(page: Page, property: string, key = "name"): string[] {
  return textsOf(linkedValues(page, property), key);
}

/** A property's values as text, from every node that may be about this page, whatever its type. */
export function looselyLinkedTexts(page: Page, property: string): string[] {
  const nodes = linkedNodes(page).filter((node) => node[property] !== undefined && !hasType(node, OTHER_ITEM));
  return textsOf(
    nodes.flatMap((node) => node[property]),
    "name",
  );
}
