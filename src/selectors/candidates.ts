// Makes many selectors for one element: by its own names, by what stands before it, and by its ancestors.
import type { Element, ParentNode } from "domhandler";
import { matchText } from "../html/match.ts";
import { isElement, parentElement } from "../html/tree.ts";
import { leadingLabel, wholeLabel } from "./labels.ts";
import { ancestorsOf, previousElement } from "./relatives.ts";
import { type CandidateSelector, stepsFor, tagOf } from "./steps.ts";

const MAX_ANCESTORS = 10;
/** Only the parent and the grandparent are also found by their labels. */
const MAX_LABELLED_ANCESTORS = 2;
/** So many of an element's cheapest steps are joined to others: for the element itself, and for one around it. */
const OWN_STEPS = 6;
const OUTER_STEPS = 3;
/** A neighbour is some other thing than the field, so any name suits it. */
const ANY_NAME = /./;

/** Two steps together are more exact than either, so each costs only this share of what it does alone. */
const JOINED_STEP_WEIGHT = 0.7;
/** The same for a step that has a label's `:contains()` added. */
const LABELLED_STEP_WEIGHT = 0.5;
/** What each way of joining two steps costs. */
const JOIN_COST = {
  afterLabel: 0.8,
  descendant: 0.9,
  childOfLabel: 1,
  child: 1.1,
  byTags: 1.5,
  byPlaces: 2,
  withinLabelled: 2,
  ownLabel: 2,
  afterSibling: 2.5,
  /** For each further ancestor between the two steps. */
  eachLevel: 0.05,
};
/** The costs of the steps that are made here, and not by `stepsFor`. A path costs 1 more for each level. */
const STEP_COST = { labelBefore: 0.5, labelledParent: 1, labelledAncestor: 3, pathOfTags: 4, pathOfPlaces: 6 };

/** Each outer step with each inner one. */
function joined(outer: CandidateSelector[], combinator: string, inner: CandidateSelector[], cost: number) {
  return outer.flatMap((first) =>
    inner.map((second) => ({
      css: `${first.css}${combinator}${second.css}`,
      cost: first.cost * JOINED_STEP_WEIGHT + second.cost * JOINED_STEP_WEIGHT + cost,
    })),
  );
}

const containing = (element: Element, label: string, cost: number) => [
  { css: `${tagOf(element)}:contains("${label}")`, cost },
];

/** Such as `.title + p` and `dt:contains("Price") + dd`. */
function afterSibling(element: Element, own: CandidateSelector[], root: ParentNode): CandidateSelector[] {
  const previous = previousElement(element);
  if (!previous) return [];
  const label = wholeLabel(previous, root);
  const byLabel = label ? containing(previous, label, STEP_COST.labelBefore) : [];
  return [
    ...joined(stepsFor(previous, ANY_NAME).slice(0, OUTER_STEPS), " + ", own, JOIN_COST.afterSibling),
    ...joined(byLabel, " + ", own, JOIN_COST.afterLabel),
  ];
}

/** Such as `p:contains("Company:")`. */
function withOwnLabel(element: Element, own: CandidateSelector[], root: ParentNode): CandidateSelector[] {
  const label = leadingLabel(element, root);
  if (!label) return [];
  // Without a colon or an element of its own, the text may be the value itself.
  const isSetApart =
    label.endsWith(":") || element.children.some((child) => isElement(child) && matchText(child) === label);
  if (!isSetApart) return [];
  return own.map(({ css, cost }) => ({
    css: `${css}:contains("${label}")`,
    cost: cost * LABELLED_STEP_WEIGHT + JOIN_COST.ownLabel,
  }));
}

/** Such as `p:contains("Company:") > span`. */
function withParentsLabel(element: Element, own: CandidateSelector[], root: ParentNode): CandidateSelector[] {
  const parent = parentElement(element);
  const label = parent && leadingLabel(parent, root);
  if (!parent || !label) return [];
  return joined(containing(parent, label, STEP_COST.labelledParent), " > ", own, JOIN_COST.childOfLabel);
}

function byWhatPrecedes(element: Element, own: CandidateSelector[], root: ParentNode): CandidateSelector[] {
  return [
    ...afterSibling(element, own, root),
    ...withOwnLabel(element, own, root),
    ...withParentsLabel(element, own, root),
  ];
}

/** Such as `td:nth-of-type(2)`. */
function placeOf(element: Element): string {
  const alike = element.parent?.children.filter((node) => isElement(node) && node.name === element.name) ?? [];
  return alike.length === 1 ? tagOf(element) : `${tagOf(element)}:nth-of-type(${alike.indexOf(element) + 1})`;
}

/** `way` leads down from the ancestor's child to the wanted element, whose cheapest steps are `own`. */
function underAncestor(ancestor: Element, way: Element[], own: CandidateSelector[], root: ParentNode, words: RegExp) {
  const levelsBetween = way.length - 1;
  const steps = stepsFor(ancestor, words).slice(0, OUTER_STEPS);
  const byTags = { css: way.map(tagOf).join(" > "), cost: STEP_COST.pathOfTags + levelsBetween };
  const byPlaces = { css: way.map(placeOf).join(" > "), cost: STEP_COST.pathOfPlaces + levelsBetween };
  const byTag = { css: tagOf(ancestor), cost: STEP_COST.labelledAncestor };
  const labelled = levelsBetween < MAX_LABELLED_ANCESTORS ? byWhatPrecedes(ancestor, [byTag], root) : [];
  return [
    ...joined(steps, " ", own, JOIN_COST.descendant + levelsBetween * JOIN_COST.eachLevel),
    ...(levelsBetween === 0
      ? joined(steps, " > ", own, JOIN_COST.child)
      : joined(steps, " > ", [byTags], JOIN_COST.byTags)),
    ...joined(labelled, " ", own.slice(0, OUTER_STEPS), JOIN_COST.withinLabelled),
    ...joined(steps, " > ", [byPlaces], JOIN_COST.byPlaces),
  ];
}

/** Selectors that find the element within `root`, though perhaps not first and not alone. */
export function candidatesFor(element: Element, root: ParentNode, words: RegExp): CandidateSelector[] {
  const steps = stepsFor(element, words);
  const own = steps.filter(({ css }, rank) => rank < OWN_STEPS || css === tagOf(element));
  const candidates = [...steps, ...byWhatPrecedes(element, own, root)];
  const way = [element];
  for (const ancestor of ancestorsOf(element, MAX_ANCESTORS, root)) {
    candidates.push(...underAncestor(ancestor, way, own, root, words));
    way.unshift(ancestor);
  }
  return candidates;
}
