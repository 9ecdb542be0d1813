import type { Element } from "domhandler";
import { CssSelector } from "./css.ts";
import type { Page } from "./page.ts";
import { classesOf, isElement, parentElement } from "./tree.ts";

const MAX_CLASSES = 2;
const MAX_STEPS = 8;

/** Names with long numbers or hashes in them change from page to page, or with each release of the site. */
const isStable = (name: string) =>
  /^[A-Za-z_][\w-]{0,60}$/.test(name) && !/\d{3}|^(?:css|sc|jsx)-|[a-z]\d[a-z]\w*\d/i.test(name);

function stepFor(element: Element): string {
  const { name, attribs } = element;
  const tag = name.replace(/[^\w-]/g, "\\$&");
  const classes = classesOf(element).filter(isStable).slice(0, MAX_CLASSES);
  if (classes.length > 0) return [tag, ...classes].join(".");
  if (attribs.id !== undefined && isStable(attribs.id)) return `${tag}#${attribs.id}`;
  const marker = ["itemprop", "property", "name", "rel", "role"].find((key) => /^[\w:.-]+$/.test(attribs[key] ?? ""));
  return marker ? `${tag}[${marker}="${attribs[marker]}"]` : tag;
}

function positionOf(element: Element): string {
  const siblings = element.parent?.children.filter((node) => isElement(node) && node.name === element.name) ?? [];
  return siblings[0] === element ? "" : `:nth-of-type(${siblings.indexOf(element) + 1})`;
}

/** A short CSS selector whose first match is this element, as spiders read selectors. */
export function selectorFor(page: Page, element: Element): string {
  const findsIt = (selector: string) => new CssSelector(selector).select(page.document, 1)[0] === element;
  const own = stepFor(element);
  const ancestors: Element[] = [];
  for (let outer = parentElement(element); outer && ancestors.length < MAX_STEPS; outer = parentElement(outer))
    ancestors.push(outer);
  const byName = [own, ...ancestors.map((outer) => `${stepFor(outer)} ${own}`)].find(findsIt);
  if (byName) return byName;
  let path = own + positionOf(element);
  for (const outer of ancestors) {
    if (findsIt(path)) break;
    path = `${stepFor(outer)}${positionOf(outer)} > ${path}`;
  }
  return path;
}
