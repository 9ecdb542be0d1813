// The selectors by which a region of one page can be found on the site's other pages.
import type { Element } from "domhandler";
import { roleOf } from "../../extract/trafilatura/furniture.ts";
import { classesOf, collapse, findFirst, isElement, parentElement } from "../../html/tree.ts";
import { isGenerated, isLayoutName, tagOf } from "../steps.ts";
import { linesOf, MIN_REPEATS, type Sighting } from "./readings.ts";

const IDENTIFIER = /^[A-Za-z_][\w-]{0,60}$/;
const LANDMARK_TAG = /^(?:body|main|article|nav|header|footer|aside|address|form|button)$/;
const MAX_CLASSES = 3;
const MAX_STEPS_TO_NAME = 3;
/** Each table of a layout takes four. */
const MAX_UNNAMED_STEPS = 20;
/** A place further than this from both ends of its parent is an accident of one page. */
const MAX_RANK = 3;
const LABEL = /^[\p{L}\p{N}][\p{L}\p{N} .,:-]{1,29}/u;

export const NAVIGATION_NAME = /nav|crumb|menu|pager|pagination|prev(?!iew)/i;
export const LANGUAGES_NAME = /lang(?:uage)?s?(?:[\s_-]|$)|translations|locales?\b/i;
export const CONTENTS_NAME = /(?:^|[^a-z])toc(?:tree)?(?![a-z])|table.?of.?contents|child.?links/i;

export const isCalled = ({ name, attribs }: Element, words: RegExp) =>
  words.test(`${name} ${attribs.id ?? ""} ${attribs.class ?? ""} ${attribs.role ?? ""}`);

/** By its id, its classes, its role or a tag that says what it is. */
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

/** Its rank among the siblings with its tag, counted from either end. */
function ranksOf(element: Element): string[] {
  const rankBy = (side: "prev" | "next") => {
    let rank = 1;
    for (let node = element[side]; node && rank <= MAX_RANK; node = node[side])
      if (isElement(node) && node.name === element.name) rank++;
    return rank;
  };
  const tag = tagOf(element);
  if (tag === "tbody") return [tag];
  const fromStart = rankBy("prev");
  const fromEnd = rankBy("next");
  if (fromStart === 1 && fromEnd === 1 && /^t(?:able|r|d)$/.test(tag)) return [tag];
  return [
    ...(fromStart > MAX_RANK ? [] : [fromStart === 1 ? `${tag}:first-of-type` : `${tag}:nth-of-type(${fromStart})`]),
    ...(fromEnd > MAX_RANK ? [] : [fromEnd === 1 ? `${tag}:last-of-type` : `${tag}:nth-last-of-type(${fromEnd})`]),
  ];
}

/** Its names, or else the way to it from the nearest element that has one. */
function addressesOf(element: Element | undefined, steps = 0): string[] {
  if (!element || steps > MAX_UNNAMED_STEPS) return [];
  const names = namesOf(element);
  if (names.length > 0) return names;
  return addressesOf(parentElement(element), steps + 1)
    .slice(0, MAX_CLASSES)
    .flatMap((outer) =>
      ranksOf(element)
        .slice(0, steps === 0 ? 2 : 1)
        .map((rank) => `${outer} > ${rank}`),
    );
}

const asChild = (element: Element, steps: string[]) =>
  addressesOf(parentElement(element)).flatMap((outer) => steps.map((step) => `${outer} > ${step}`));

/** For the element that holds a page's text. */
export function containerSelectors(element: Element): string[] {
  const names = namesOf(element);
  if (element.name === "html" || element.name === "body") return names;
  // Only in a table layout does a place among siblings tell the text from the menu beside it.
  const isCell = element.name === "td";
  return [...names, ...asChild(element, isCell ? [...names, ...ranksOf(element)] : names)];
}

/** The attribute by which a link says that it leads to a neighbouring page. */
export function neighbourMark({ name, attribs: { rel = "", accesskey = "" } }: Element): string | undefined {
  if (name !== "a") return undefined;
  if (/^(?:next|prev|previous|up|home|contents)$/.test(rel)) return `a[rel="${rel}"]`;
  return /^[npuh]$/i.test(accesskey) ? "a[accesskey]" : undefined;
}

/** Conditions on what the region holds, which keep a selector off the text of a page that lacks the region. */
function guardsOf(sighting: Sighting): string[] {
  const { element } = sighting.region;
  const lines = linesOf(sighting);
  const runs = lines.flatMap((line) => line.runs);
  const [commonest] = runs
    .filter(({ text, pages }) => pages >= MIN_REPEATS && LABEL.test(text.trim()))
    .sort((a, b) => b.pages - a.pages);
  const label =
    lines.find(({ stamp }) => stamp)?.stamp ?? (commonest && LABEL.exec(collapse(commonest.text))?.[0].trim());
  const image = findFirst(element, ({ name }) => name === "img")?.attribs.src?.match(/[\w.-]+$/)?.[0];
  const link = findFirst(element, (inner) => neighbourMark(inner) !== undefined);
  return [
    ...(link ? [`:has(${neighbourMark(link)})`] : []),
    ...(label ? [`:contains("${label}")`] : []),
    ...(image ? [`:has(img[src$="${image}"])`] : []),
  ];
}

export const hasTellingName = (element: Element) =>
  /^(?:aside|comments|trimming)$/.test(roleOf(element) ?? "") ||
  [NAVIGATION_NAME, LANGUAGES_NAME, CONTENTS_NAME].some((words) => isCalled(element, words));

/** For a region to take out. In each list, those least likely to match something else on an unseen page come first. */
export function removalSelectors(sighting: Sighting): { byName: string[]; byPlace: string[] } {
  const { element } = sighting.region;
  const names = namesOf(element);
  const ids = names.filter((name) => name.startsWith("#"));
  const others = names.filter((name) => !ids.includes(name));
  const placed = asChild(element, others).filter((css) => css.split(" > ").length <= MAX_STEPS_TO_NAME);
  const guards = guardsOf(sighting);
  const guarded = (selectors: string[], some = guards) => selectors.flatMap((css) => some.map((guard) => css + guard));
  const byPlace = [
    ...guarded(asChild(element, ranksOf(element))),
    ...guarded(
      asChild(element, [tagOf(element)]),
      guards.filter((guard) => guard.startsWith(":has")),
    ),
  ];
  if (element.name === "button") return { byName: ["button"], byPlace: [] };
  if (isCalled(element, CONTENTS_NAME)) return { byName: [...ids, ...others, ...placed], byPlace: [] };
  const byName = hasTellingName(element)
    ? [...ids, ...placed, ...others]
    : [...ids, ...guarded(placed), ...guarded(others), ...placed, ...others];
  return { byName, byPlace: ids.length > 0 || hasTellingName(element) ? [] : byPlace };
}
