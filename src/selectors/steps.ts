// The ways to name one element in CSS. A cost says how likely a name is to be an accident, or to change.
import type { Element } from "domhandler";
import { classesOf } from "../html/tree.ts";

export interface Candidate {
  css: string;
  cost: number;
}

const IDENTIFIER = /^[A-Za-z_][\w-]{0,80}$/;
const MEANINGFUL_TAGS = /^(?:h1|article|main|time|address)$/;
const PLAIN_TAGS = /^(?:div|span|p|a|li|td|b|i|em|strong|section|font|small)$/;
/** These say how a thing looks, which any other thing may come to share. */
const LAYOUT_NAME =
  /^(?:[mp][trblxy]?|w|h|gap|text|font|bg|col|row|flex|grid|d|is|has|align|justify|items|float|pull|max|min|leading|border|rounded|space|u)(?:-|$)|^(?:clearfix|active|current|hidden|small|large|bold|left|right|center|first|last|odd|even)$/;
const OTHER_THING = /comment|related|sidebar|widget|breadcrumb|teaser|footer|(?:^|[-_])nav/i;
const MARKERS = ["itemprop", "property", "name", "rel", "role", "aria-label"];
const MAX_CLASSES = 8;
const BUILD_NAME_COST = 6;

/** Made by a build tool, and so new with each release of the site. */
export function isGenerated(name: string): boolean {
  return (
    /^(?:css|sc|jsx|svelte|emotion)-/.test(name) ||
    name
      .split(/[-_]+/)
      .some(
        (part) =>
          /\d{3}|\d[a-z]+\d|^(?=.{5})[a-z]*\d+[a-z]{2}|[a-z]\d[a-z]/i.test(part) ||
          /(?:[a-z][A-Z]{1,3}[a-z]?){2}[A-Z]/.test(part),
      )
  );
}

/** A name from a build tool, a place among siblings, or being the first `div`, would not outlast the site's next release. */
export const isLasting = (css: string) =>
  !/:nth-|^(?:div|span|head)$/.test(css) && !(css.match(/(?<=[.#])[\w-]+/g) ?? []).some(isGenerated);

export const isLayoutName = (name: string) => LAYOUT_NAME.test(name);

function nameCost(name: string, words: RegExp): number {
  if (isGenerated(name)) return BUILD_NAME_COST;
  if (/updat|modif/i.test(name) || (OTHER_THING.test(name) && !words.test(name))) return 5;
  if (isLayoutName(name)) return 3.5;
  return words.test(name) ? 0.8 : 1.6;
}

export const tagOf = ({ name }: Element) => name.replace(/[^\w-]/g, "\\$&");

function* classSteps(element: Element, words: RegExp): Generator<Candidate> {
  const classes = classesOf(element)
    .filter((name) => IDENTIFIER.test(name))
    .slice(0, MAX_CLASSES);
  for (const [index, name] of classes.entries()) {
    const cost = nameCost(name, words);
    yield { css: `.${name}`, cost };
    yield { css: `${tagOf(element)}.${name}`, cost: cost + 0.2 };
    // CSS modules keep a readable stem before the hash: `Story_title__3xK9a`.
    const stem = /^(.*[A-Za-z]{3}(?:__|--|[-_]))[A-Za-z0-9_-]{4,10}$/.exec(name)?.[1];
    if (stem && isGenerated(name) && !isGenerated(`${stem}a`))
      yield { css: `[class*="${stem}"]`, cost: nameCost(stem, words) + 1 };
    for (const other of classes.slice(index + 1, index + 3))
      yield { css: `.${name}.${other}`, cost: cost + nameCost(other, words) };
  }
}

function* attributeSteps(element: Element, words: RegExp): Generator<Candidate> {
  const { id, href } = element.attribs;
  if (id !== undefined && IDENTIFIER.test(id)) yield { css: `#${id}`, cost: nameCost(id, words) + 0.1 };
  for (const [key, value] of Object.entries(element.attribs)) {
    if (!(MARKERS.includes(key) || /^data-[\w-]+$/.test(key)) || !/^[A-Za-z][\w:. -]{0,50}$/.test(value)) continue;
    const isMeta = element.name === "meta";
    yield {
      css: `${isMeta ? "meta" : ""}[${key}="${value}"]`,
      cost: nameCost(value, words) + (isMeta ? 1.2 : key === "itemprop" ? -0.1 : 0.3),
    };
  }
  const folder = /\/[a-z_-]{3,20}\//i.exec(href?.replace(/^(?:\w+:)?\/\/[^/]*/, "") ?? "")?.[0];
  if (folder) yield { css: `a[href*="${folder}"]`, cost: words.test(folder) ? 2.6 : 4.5 };
}

/** Cheapest first. `words` matches the names that suit the field. */
export function stepsFor(element: Element, words: RegExp): Candidate[] {
  const tag = {
    css: tagOf(element),
    cost: MEANINGFUL_TAGS.test(element.name) ? 1.3 : PLAIN_TAGS.test(element.name) ? 4 : 2.8,
  };
  return [tag, ...classSteps(element, words), ...attributeSteps(element, words)].sort((a, b) => a.cost - b.cost);
}
