import type { Element, ParentNode } from "domhandler";
import { matchText } from "../html/match.ts";
import { collapse, isElement, isText, parentElement } from "../html/tree.ts";
import { type Candidate, stepsFor, tagOf } from "./steps.ts";

const MAX_ANCESTORS = 10;
const OWN_STEPS = 6;
const OUTER_STEPS = 3;
/** A neighbour is some other thing, so any name suits it. */
const ANY_NAME = /./;
const LABEL = /^[\p{L}][\p{L}\p{M} .&/-]{1,28}:?$/u;

const joined = (outer: Candidate[], combinator: string, inner: Candidate[], cost: number) =>
  outer.flatMap((first) =>
    inner.map((second) => ({
      css: `${first.css}${combinator}${second.css}`,
      cost: first.cost * 0.7 + second.cost * 0.7 + cost,
    })),
  );

const siblingsOf = (element: Element) => element.parent?.children.filter(isElement) ?? [];

function ownLabel(element: Element | undefined): string | undefined {
  const first = element?.children.find((node) => isElement(node) || (isText(node) && node.data.trim() !== ""));
  if (first && isElement(first)) {
    // `<b>Company:</b> Acme`
    const isBeforeText = first.next !== null && isText(first.next) && first.next.data.trim() !== "";
    return isBeforeText && LABEL.test(matchText(first)) ? matchText(first) : undefined;
  }
  const text = first && isText(first) ? collapse(first.data).replace(/:.*/, ":") : "";
  return LABEL.test(text) ? text : undefined;
}

/** By what stands before it: `dt:contains("Price") + dd`. */
function* byNeighbour(element: Element, own: Candidate[]): Generator<Candidate> {
  const siblings = siblingsOf(element);
  const previous = siblings[siblings.indexOf(element) - 1];
  const label = previous && matchText(previous);
  if (previous) yield* joined(stepsFor(previous, ANY_NAME).slice(0, OUTER_STEPS), " + ", own, 2.5);
  if (previous && label && LABEL.test(label))
    yield* joined([{ css: `${tagOf(previous)}:contains("${label}")`, cost: 0.5 }], " + ", own, 0.8);
  const parent = parentElement(element);
  const [inner, outer] = [ownLabel(element), ownLabel(parent)];
  if (
    inner &&
    (inner.endsWith(":") || element.children.some((child) => isElement(child) && matchText(child) === inner))
  )
    yield* own.map(({ css, cost }) => ({ css: `${css}:contains("${inner}")`, cost: cost * 0.5 + 2 }));
  if (parent && outer) yield* joined([{ css: `${tagOf(parent)}:contains("${outer}")`, cost: 1 }], " > ", own, 1);
}

function position(element: Element): string {
  const same = siblingsOf(element).filter(({ name }) => name === element.name);
  return same.length === 1 ? tagOf(element) : `${tagOf(element)}:nth-of-type(${same.indexOf(element) + 1})`;
}

/** Selectors that find the element within `root`, though perhaps not first and not alone. */
export function candidatesFor(element: Element, root: ParentNode, words: RegExp): Candidate[] {
  const all = stepsFor(element, words);
  const own = [...new Set([...all.slice(0, OWN_STEPS), ...all.filter(({ css }) => css === tagOf(element))])];
  const candidates = [...all, ...byNeighbour(element, own)];
  let [path, tags] = [position(element), tagOf(element)];
  const ancestors: Element[] = [];
  for (
    let outer = element === root ? undefined : parentElement(element);
    outer && ancestors.length < MAX_ANCESTORS;
    outer = outer === root ? undefined : parentElement(outer)
  )
    ancestors.push(outer);
  for (const [distance, outer] of ancestors.entries()) {
    const steps = stepsFor(outer, words).slice(0, OUTER_STEPS);
    candidates.push(...joined(steps, " ", own, 0.9 + distance * 0.05));
    if (distance === 0) candidates.push(...joined(steps, " > ", own, 1.1));
    else candidates.push(...joined(steps, " > ", [{ css: tags, cost: 4 + distance }], 1.5));
    if (distance < 2)
      candidates.push(
        ...joined([...byNeighbour(outer, [{ css: tagOf(outer), cost: 3 }])], " ", own.slice(0, OUTER_STEPS), 2),
      );
    candidates.push(...joined(steps, " > ", [{ css: path, cost: 6 + distance }], 2));
    [path, tags] = [`${position(outer)} > ${path}`, `${tagOf(outer)} > ${tags}`];
  }
  return candidates;
}
