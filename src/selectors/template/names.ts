// The selectors by which a region of one page can be found on the site's other pages.
import type { Element } from "domhandler";
import { roleOf } from "../../extract/trafilatura/furniture.ts";
import { classesOf, collapse, findFirst, isElement, parentElement } from "../../html/tree.ts";
import { isGenerated, isLayoutName, tagOf } from "../steps.ts";
import { MIN_REPEATS, type PageLine } from "./lines.ts";
import { linesOf, type RegionSighting } from "./readings.ts";

const IDENTIFIER = /^[A-Za-z_][\w-]{0,60}$/;
const LANDMARK_TAG = /^(?:body|main|article|nav|header|footer|aside|address|form|button)$/;
const MAX_CLASSES = 3;
const MAX_ADDRESSES_OF_PARENT = 3;
/** The longest selector that still counts as a name, as `#page > div > div.menu` does. */
const MAX_STEPS_OF_NAME = 3;
/** So many unnamed elements may lie between an element and one with a name. Each table of a layout takes four. */
const MAX_UNNAMED_STEPS = 20;
/** A place further than this from both ends of its parent is an accident of one page. */
const MAX_RANK = 3;
/** Matches as much of a text's start as can stand in `:contains()`. */
const LABEL = /^[\p{L}\p{N}][\p{L}\p{N} .,:-]{1,29}/u;

export const NAVIGATION_NAME = /nav|crumb|menu|pager|pagination|prev(?!iew)/i;
export const LANGUAGES_NAME = /lang(?:uage)?s?(?:[\s_-]|$)|translations|locales?\b/i;
export const CONTENTS_NAME = /(?:^|[^a-z])toc(?:tree)?(?![a-z])|table.?of.?contents|child.?links/i;

export const isCalled = ({ name, attribs }: Element, words: RegExp) =>
  words.test(`${name} ${attribs.id ?? ""} ${attribs.class ?? ""} ${attribs.role ?? ""}`);

/** Whether the element's name alone suggests that it is furniture. */
export const hasTellingName = (element: Element) =>
  /^(?:aside|comments|trimming)$/.test(roleOf(element) ?? "") ||
  [NAVIGATION_NAME, LANGUAGES_NAME, CONTENTS_NAME].some((words) => isCalled(element, words));

/** Selectors by the element's id, its classes, its role, or a tag that says what it is. */
export function namesOf(element: Element): string[] {
  const { id, role, itemprop } = element.attribs;
  if (element.name === "body") return ["body"];
  const tag = tagOf(element);
  const isUsable = (name: string | undefined) => name !== undefined && IDENTIFIER.test(name) && !isGenerated(name);
  const classes = classesOf(element).filter((name) => isUsable(name) && !isLayoutName(name));
  return [
    ...(isUsable(id) ? [`#${id}`] : []),
    ...classes.slice(0, MAX_CLASSES).map((name) => `${tag}.${name}`),
    ...(isUsable(role) ? [`${tag}[role="${role}"]`] : []),
    ...(isUsable(itemprop) ? [`${tag}[itemprop="${itemprop}"]`] : []),
    ...(LANDMARK_TAG.test(tag) ? [tag] : []),
  ];
}

/** The element's place among the siblings with its tag, from 1. The count stops once it is past `MAX_RANK`. */
function rankOf(element: Element, side: "prev" | "next"): number {
  let rank = 1;
  for (let node = element[side]; node && rank <= MAX_RANK; node = node[side])
    if (isElement(node) && node.name === element.name) rank++;
  return rank;
}

/** Selectors by the element's place, counted from either end, such as `p:first-of-type`. */
function placesOf(element: Element): string[] {
  const tag = tagOf(element);
  const fromStart = rankOf(element, "prev");
  const fromEnd = rankOf(element, "next");
  const isOnlyPartOfTable = fromStart === 1 && fromEnd === 1 && /^t(?:able|r|d)$/.test(tag);
  if (tag === "tbody" || isOnlyPartOfTable) return [tag];
  const byStart = fromStart === 1 ? `${tag}:first-of-type` : `${tag}:nth-of-type(${fromStart})`;
  const byEnd = fromEnd === 1 ? `${tag}:last-of-type` : `${tag}:nth-last-of-type(${fromEnd})`;
  return [...(fromStart <= MAX_RANK ? [byStart] : []), ...(fromEnd <= MAX_RANK ? [byEnd] : [])];
}

const childSelectors = (outer: string[], inner: string[]) =>
  outer.flatMap((parent) => inner.map((child) => `${parent} > ${child}`));

/** The element's names, or else the ways to it from the nearest element that has one. */
function addressesOf(element: Element | undefined, stepsUp = 0): string[] {
  if (!element || stepsUp > MAX_UNNAMED_STEPS) return [];
  const names = namesOf(element);
  if (names.length > 0) return names;
  const ofParent = addressesOf(parentElement(element), stepsUp + 1).slice(0, MAX_ADDRESSES_OF_PARENT);
  // Only the last step is tried from both ends, or the ways would double at each level.
  const places = stepsUp === 0 ? placesOf(element) : placesOf(element).slice(0, 1);
  return childSelectors(ofParent, places);
}

/** Each of these steps for the element, after each address of its parent. */
const underParent = (element: Element, steps: string[]) => childSelectors(addressesOf(parentElement(element)), steps);

/** For the element that holds a page's text. */
export function containerSelectors(element: Element): string[] {
  const names = namesOf(element);
  if (element.name === "html" || element.name === "body") return names;
  // Only in a table layout does a place among siblings tell the text from the menu beside it.
  const places = element.name === "td" ? placesOf(element) : [];
  return [...names, ...underParent(element, [...names, ...places])];
}

/** A selector for the attribute by which a link says that it leads to a neighbouring page, if it has one. */
export function neighbourMark({ name, attribs: { rel = "", accesskey = "" } }: Element): string | undefined {
  if (name !== "a") return undefined;
  if (/^(?:next|prev|previous|up|home|contents)$/.test(rel)) return `a[rel="${rel}"]`;
  return /^[npuh]$/i.test(accesskey) ? "a[accesskey]" : undefined;
}

/** A few words that the lines have on other pages too: their stamp, or else their commonest text. */
function fixedWordsOf(lines: PageLine[]): string | undefined {
  const [commonest] = lines
    .flatMap(({ runs }) => runs)
    .filter(({ text, pages }) => pages >= MIN_REPEATS && LABEL.test(text.trim()))
    .sort((a, b) => b.pages - a.pages);
  const stamp = lines.find((line) => line.stamp)?.stamp;
  return stamp ?? (commonest && LABEL.exec(collapse(commonest.text))?.[0].trim());
}

/**
 * A guard is a condition on what the region holds. It keeps a selector off the text of a page that lacks the region.
 */
function guardsOf(sighting: RegionSighting): string[] {
  const { element } = sighting.region;
  const link = findFirst(element, (inner) => neighbourMark(inner) !== undefined);
  const words = fixedWordsOf(linesOf(sighting));
  const imageName = findFirst(element, ({ name }) => name === "img")?.attribs.src?.match(/[\w.-]+$/)?.[0];
  return [
    ...(link ? [`:has(${neighbourMark(link)})`] : []),
    ...(words ? [`:contains("${words}")`] : []),
    ...(imageName ? [`:has(img[src$="${imageName}"])`] : []),
  ];
}

const guarded = (selectors: string[], guards: string[]) =>
  selectors.flatMap((css) => guards.map((guard) => css + guard));

/** A place is never enough without a guard, and words are too weak a guard for a bare tag. */
function guardedPlacesOf(element: Element, guards: string[]): string[] {
  const guardsByMarkup = guards.filter((guard) => guard.startsWith(":has"));
  return [
    ...guarded(underParent(element, placesOf(element)), guards),
    ...guarded(underParent(element, [tagOf(element)]), guardsByMarkup),
  ];
}

/** For a region to take out. In each list, those least likely to match something else on an unseen page come first. */
export function removalSelectors(sighting: RegionSighting): { byName: string[]; byPlace: string[] } {
  const { element } = sighting.region;
  if (element.name === "button") return { byName: ["button"], byPlace: [] };
  const names = namesOf(element);
  const ids = names.filter((name) => name.startsWith("#"));
  const bare = names.filter((name) => !ids.includes(name));
  const withParent = underParent(element, bare).filter((css) => css.split(" > ").length <= MAX_STEPS_OF_NAME);
  // A table of contents is one wherever it stands.
  if (isCalled(element, CONTENTS_NAME)) return { byName: [...ids, ...bare, ...withParent], byPlace: [] };
  if (hasTellingName(element)) return { byName: [...ids, ...withParent, ...bare], byPlace: [] };
  const guards = guardsOf(sighting);
  return {
    byName: [...ids, ...guarded([...withParent, ...bare], guards), ...withParent, ...bare],
    byPlace: ids.length > 0 ? [] : guardedPlacesOf(element, guards),
  };
}
