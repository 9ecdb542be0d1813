// The things that a page describes with schema.org, in JSON-LD or microdata, and the values in them.

import type { Element } from "domhandler";
import type { Json } from "../../../core/article.ts";
import { appendTo } from "../../../core/lists.ts";
import { Page } from "../../../html/page.ts";
import { closest, isElement, parentElement } from "../../../html/tree.ts";
import { isRecord } from "../../../spider/values.ts";
import { writeText } from "../../write/text.ts";
import { hasType, type LinkedNode, linkedNodes, plainText } from "./json-ld.ts";
import { elementValue } from "./microdata.ts";

const ESCAPED_END_TAG = /&lt;\/\w+&gt;/;
const BLOCK_MARKUP = /<\/(?:p|li|div|h\d)>|<br/i;
/** As in `https://schema.org/InStock`. */
const VOCABULARY_PREFIX = /^https?:\/\/schema\.org\//;

const isScope = ({ attribs }: Element) => attribs.itemscope !== undefined || attribs.itemtype !== undefined;

function microdataValue(element: Element): unknown {
  if (isScope(element)) return microdataNode(element);
  const { content, href, src, value } = element.attribs;
  // A name that is a link means its text, not its target.
  const isLinkedName = element.name === "a" && element.attribs.itemprop === "name";
  const attribute = isLinkedName ? content : (content ?? href ?? src ?? value);
  return attribute ?? elementValue(element);
}

function microdataNode(scope: Element): LinkedNode {
  const properties = new Map<string, unknown[]>();
  const visit = (parent: Element) => {
    for (const child of parent.children.filter(isElement)) {
      for (const name of child.attribs.itemprop?.split(/\s+/) ?? []) appendTo(properties, name, microdataValue(child));
      if (!isScope(child)) visit(child);
    }
  };
  visit(scope);
  return { ...Object.fromEntries(properties), "@type": scope.attribs.itemtype };
}

function readRecords(page: Page): LinkedNode[] {
  const isOutermost = (element: Element) =>
    element.attribs.itemprop === undefined ||
    element.attribs.itemprop === "mainEntity" ||
    !closest(parentElement(element), isScope);
  return [
    ...linkedNodes(page),
    ...page.elements.filter((element) => isScope(element) && isOutermost(element)).map(microdataNode),
  ];
}

/** The records whose type ends in `type`, so that `Event` also finds `MusicEvent`. */
export function recordsOf(page: Page, type: string): LinkedNode[] {
  const ending = new RegExp(`${type}$`);
  return page.derive(readRecords).filter((node) => hasType(node, ending));
}

/** Descriptions are often HTML, and sometimes escaped HTML. */
function withoutMarkup(value: string): string {
  const markup = ESCAPED_END_TAG.test(value) ? plainText(value) : value;
  return BLOCK_MARKUP.test(markup) ? writeText(new Page(markup).blocks) : plainText(markup);
}

function plainValue(value: unknown): Json {
  if (Array.isArray(value)) return plainValue(value[0]);
  if (isRecord(value)) return plainValue(value.name ?? value["@value"] ?? value.url ?? null);
  if (typeof value === "string") return withoutMarkup(value).replace(VOCABULARY_PREFIX, "") || null;
  return typeof value === "number" || typeof value === "boolean" ? value : null;
}

/** An object with an `@id` gains the properties of the node that it refers to. */
function withReferenceFollowed(page: Page, value: unknown): unknown {
  if (!isRecord(value) || !value["@id"]) return value;
  return { ...linkedNodes(page).find((node) => node["@id"] === value["@id"]), ...value };
}

function valuesOfProperty(page: Page, owner: unknown, property: string): unknown[] {
  if (!isRecord(owner) || !Object.hasOwn(owner, property)) return [];
  return [owner[property]].flat().map((value) => withReferenceFollowed(page, value));
}

function valuesAtPath(page: Page, record: LinkedNode, properties: string[]): Json[] {
  let values: unknown[] = [record];
  for (const property of properties) values = values.flatMap((owner) => valuesOfProperty(page, owner, property));
  return values.map(plainValue).filter((value) => value !== null);
}

/** The values at a path such as `Product.offers.price`, in the first record that has any. An object gives its name. */
export function recordValues(page: Page, path: string): Json[] {
  const [type = "", ...properties] = path.split(".");
  const valuesByRecord = recordsOf(page, type).map((record) => valuesAtPath(page, record, properties));
  return valuesByRecord.find((values) => values.length > 0) ?? [];
}
