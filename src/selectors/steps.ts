// The ways to name one element in CSS, each of which can be one step of a selector.
import type { Element } from "domhandler";
import { classesOf } from "../html/tree.ts";

export interface CandidateSelector {
  css: string;
  /** How likely the selector is to be an accident of one page, or to change. Only the order of costs matters. */
  cost: number;
}

/** The cost of a class, an id or an attribute's value, by what it says. */
const NAME_COST = { suitsField: 0.8, neutral: 1.6, aboutLayout: 3.5, aboutOtherThing: 5, fromBuildTool: 6 };
/** What is added to a name's cost for the way in which it is used. */
const EXTRA_COST = { itemprop: -0.1, id: 0.1, tagBeforeClass: 0.2, otherAttribute: 0.3, partOfClass: 1, metaTag: 1.2 };
const TAG_COST = { meaningful: 1.3, other: 2.8, plain: 4 };
/** The cost of naming a link by a folder in its address, as in `a[href*="/author/"]`. */
const FOLDER_COST = { suitsField: 2.6, other: 4.5 };

const IDENTIFIER = /^[A-Za-z_][\w-]{0,80}$/;
const SIMPLE_VALUE = /^[A-Za-z][\w:. -]{0,50}$/;
const MEANINGFUL_TAG = /^(?:h1|article|main|time|address)$/;
const PLAIN_TAG = /^(?:div|span|p|a|li|td|b|i|em|strong|section|font|small)$/;
const MARKING_ATTRIBUTE = /^(?:itemprop|property|name|rel|role|aria-label|data-[\w-]+)$/;
/** These say how a thing looks, which any other thing may come to share. */
const LAYOUT_NAME =
  /^(?:[mp][trblxy]?|w|h|gap|text|font|bg|col|row|flex|grid|d|is|has|align|justify|items|float|pull|max|min|leading|border|rounded|space|u)(?:-|$)|^(?:clearfix|active|current|hidden|small|large|bold|left|right|center|first|last|odd|even)$/;
const OTHER_THING_NAME = /comment|related|sidebar|widget|breadcrumb|teaser|footer|(?:^|[-_])nav/i;
const UPDATE_NAME = /updat|modif/i;
const BUILD_TOOL_PREFIX = /^(?:css|sc|jsx|svelte|emotion)-/;
/** Such as `x9f3k2` or `4711`. */
const HASH_WITH_DIGITS = /\d{3}|\d[a-z]+\d|^(?=.{5})[a-z]*\d+[a-z]{2}|[a-z]\d[a-z]/i;
/** Such as `bXkQaZ`. */
const HASH_OF_LETTERS = /(?:[a-z][A-Z]{1,3}[a-z]?){2}[A-Z]/;
/** CSS modules keep a readable stem before the hash, as in `Story_title__3xK9a`. This captures it. */
const STEM_AND_HASH = /^(.*[A-Za-z]{3}(?:__|--|[-_]))[A-Za-z0-9_-]{4,10}$/;
const MAX_CLASSES = 8;
/** Each class is also tried together with so many of those after it. */
const MAX_PARTNER_CLASSES = 2;

/** Made by a build tool, and so new with each release of the site. */
export function isGenerated(name: string): boolean {
  const isHash = (part: string) => HASH_WITH_DIGITS.test(part) || HASH_OF_LETTERS.test(part);
  return BUILD_TOOL_PREFIX.test(name) || name.split(/[-_]+/).some(isHash);
}

/**
 * A name from a build tool, a place among siblings, or being the first `div`, would not outlast the site's next
 * release.
 */
export function isLasting(css: string): boolean {
  const goesByPlace = /:nth-|^(?:div|span|head)$/.test(css);
  const names = css.match(/(?<=[.#])[\w-]+/g) ?? [];
  return !goesByPlace && !names.some(isGenerated);
}

export const isLayoutName = (name: string) => LAYOUT_NAME.test(name);

/** The element's tag, escaped for CSS. */
export const tagOf = ({ name }: Element) => name.replace(/[^\w-]/g, "\\$&");

function nameCost(name: string, words: RegExp): number {
  if (isGenerated(name)) return NAME_COST.fromBuildTool;
  if (UPDATE_NAME.test(name) || (OTHER_THING_NAME.test(name) && !words.test(name))) return NAME_COST.aboutOtherThing;
  if (isLayoutName(name)) return NAME_COST.aboutLayout;
  return words.test(name) ? NAME_COST.suitsField : NAME_COST.neutral;
}

function tagCost({ name }: Element): number {
  if (MEANINGFUL_TAG.test(name)) return TAG_COST.meaningful;
  return PLAIN_TAG.test(name) ? TAG_COST.plain : TAG_COST.other;
}

/** The part of a generated class that stays the same from one release to the next, if it has one. */
function readableStemOf(name: string): string | undefined {
  const stem = STEM_AND_HASH.exec(name)?.[1];
  // The letter stands in for the hash, so that the stem is judged as the start of a name.
  return stem && isGenerated(name) && !isGenerated(`${stem}a`) ? stem : undefined;
}

function* classSteps(element: Element, words: RegExp): Generator<CandidateSelector> {
  const classes = classesOf(element)
    .filter((name) => IDENTIFIER.test(name))
    .slice(0, MAX_CLASSES);
  for (const [index, name] of classes.entries()) {
    const cost = nameCost(name, words);
    yield { css: `.${name}`, cost };
    yield { css: `${tagOf(element)}.${name}`, cost: cost + EXTRA_COST.tagBeforeClass };
    const stem = readableStemOf(name);
    if (stem) yield { css: `[class*="${stem}"]`, cost: nameCost(stem, words) + EXTRA_COST.partOfClass };
    for (const partner of classes.slice(index + 1, index + 1 + MAX_PARTNER_CLASSES))
      yield { css: `.${name}.${partner}`, cost: cost + nameCost(partner, words) };
  }
}

function markStep(element: Element, key: string, value: string, words: RegExp): CandidateSelector {
  const css = `[${key}="${value}"]`;
  const cost = nameCost(value, words);
  if (element.name === "meta") return { css: `meta${css}`, cost: cost + EXTRA_COST.metaTag };
  return { css, cost: cost + (key === "itemprop" ? EXTRA_COST.itemprop : EXTRA_COST.otherAttribute) };
}

function* attributeSteps(element: Element, words: RegExp): Generator<CandidateSelector> {
  const { id, href = "" } = element.attribs;
  if (id !== undefined && IDENTIFIER.test(id)) yield { css: `#${id}`, cost: nameCost(id, words) + EXTRA_COST.id };
  for (const [key, value] of Object.entries(element.attribs))
    if (MARKING_ATTRIBUTE.test(key) && SIMPLE_VALUE.test(value)) yield markStep(element, key, value, words);
  const path = href.replace(/^(?:\w+:)?\/\/[^/]*/, "");
  const folder = /\/[a-z_-]{3,20}\//i.exec(path)?.[0];
  if (folder)
    yield { css: `a[href*="${folder}"]`, cost: words.test(folder) ? FOLDER_COST.suitsField : FOLDER_COST.other };
}

/** Cheapest first. `words` matches the names that suit the field. */
export function stepsFor(element: Element, words: RegExp): CandidateSelector[] {
  const byTag = { css: tagOf(element), cost: tagCost(element) };
  return [byTag, ...classSteps(element, words), ...attributeSteps(element, words)].sort((a, b) => a.cost - b.cost);
}
