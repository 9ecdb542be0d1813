// The things that a page describes with schema.org, in JSON-LD or microdata, and the values in them.
import type { Element } from "domhandler";
import type { Json } from "../../core/article.ts";
import { Page } from "../../html/page.ts";
import { closest, isElement, parentElement } from "../../html/tree.ts";
import { isRecord } from "../../spider/values.ts";
import { writeText } from "../write/text.ts";
import { hasType, type LinkedNode, linkedNodes, plainText } from "./json-ld.ts";
import { elementValue } from "./microdata.ts";

const isScope = ({ attribs }: Element) => attribs.itemscope !== undefined || attribs.itemtype !== undefined;

function microdataValue(element: Element): unknown {
  if (isScope(element)) return microdataNode(element);
  const { content, href, src, value } = element.attribs;
  return (
    content ??
    (element.name === "a" && element.attribs.itemprop === "name" ? undefined : (href ?? src ?? value)) ??
    elementValue(element)
  );
}

function microdataNode(scope: Element): LinkedNode {
  const properties = new Map<string, unknown[]>();
  const visit = (parent: Element) => {
    for (const child of parent.children.filter(isElement)) {
      for (const name of child.attribs.itemprop?.split(/\s+/) ?? [])
        if (!properties.get(name)?.push(microdataValue(child))) properties.set(name, [microdataValue(child)]);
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

/** `Event` also finds `MusicEvent`. */
export function recordsOf(page: Page, type: string): LinkedNode[] {
  const ending = new RegExp(`${type}$`);
  return page.derive(readRecords).filter((node) => hasType(node, ending));
}

function plain(value: unknown): Json {
  if (Array.isArray(value)) return plain(value[0]);
  if (isRecord(value)) return plain(value.name ?? value["@value"] ?? value.url ?? null);
  if (typeof value !== "string") return typeof value === "number" || typeof value === "boolean" ? value : null;
  // Descriptions are often HTML, and sometimes escaped HTML.
  const markup = /&lt;\/\w+&gt;/.test(value) ? plainText(value) : value;
  const text = /<\/(?:p|li|div|h\d)>|<br/i.test(markup) ? writeText(new Page(markup).blocks) : plainText(markup);
  return text.replace(/^https?:\/\/schema\.org\//, "") || null;
}

/** The values at a path such as `Product.offers.price`, in the first record that has any. An object gives its name. */
export function recordValues(page: Page, path: string): Json[] {
  const [type = "", ...properties] = path.split(".");
  const resolved = (value: unknown) =>
    isRecord(value) && value["@id"]
      ? { ...linkedNodes(page).find((node) => node["@id"] === value["@id"]), ...value }
      : value;
  const step = (values: unknown[], property: string) =>
    values.flatMap((value) =>
      isRecord(value) && Object.hasOwn(value, property) ? [value[property]].flat().map(resolved) : [],
    );
  const found = recordsOf(page, type).map((record) =>
    properties
      .reduce(step, [record])
      .map(plain)
      .filter((value) => value !== null),
  );
  return found.find((values) => values.length > 0) ?? [];
}
