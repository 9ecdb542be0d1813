// The selectors that name a part of a row, counting from that row.
import type { Element } from "domhandler";
import { CssSelector } from "../../../html/css.ts";
import { parentElement } from "../../../html/tree.ts";
import { countOf, sumOf } from "../../counting.ts";
import { ancestorsOf } from "../../relatives.ts";
import { type CandidateSelector, tagOf } from "../../steps.ts";
import { cheapestFirst, isQuotable, lastingSteps } from "../lasting-steps.ts";
import { childElements } from "../measures.ts";
import { textOf } from "./column.ts";
import { labelAtStartOf, labelBefore } from "./holders.ts";
import { FIELD_WORDS } from "./names.ts";

export interface TriedPart extends CandidateSelector {
  /** For each row. */
  matches: Element[][];
}

/** A selector that costs this much goes by a place among siblings, which an optional badge may shift. */
export const POSITION_COST = 9;
const COST = { root: 1, label: 1, level: 0.3, variant: 1.5, wholePath: POSITION_COST + 5 };
const MAX_OWN_STEPS = 5;
const MAX_SCOPE_STEPS = 2;
const MAX_SCOPES = 4;
const MAX_DEPTH = 30;

export function matchesInRows(css: string, rows: readonly (Element | undefined)[]): Element[][] {
  const selector = new CssSelector(css);
  return rows.map((row) => (row ? (selector.select(row) as Element[]) : []));
}

function stepByPlace(element: Element): string {
  const parent = parentElement(element);
  const sameTag = parent ? childElements(parent).filter(({ name }) => name === element.name) : [];
  return `${tagOf(element)}:nth-of-type(${sameTag.indexOf(element) + 1})`;
}

function byLabel(part: Element): CandidateSelector[] {
  const before = labelBefore(part);
  const own = labelAtStartOf(textOf(part));
  const [step] = lastingSteps(part, FIELD_WORDS);
  if (before && isQuotable(before.text))
    return [{ css: `${tagOf(before.label)}:contains("${before.text}") + ${tagOf(part)}`, cost: COST.label }];
  return own && step ? [{ css: `${step.css}:contains("${own}")`, cost: step.cost + COST.label }] : [];
}

function selectorsOfPart(part: Element, row: Element): CandidateSelector[] {
  if (part === row) return [{ css: ":root", cost: COST.root }];
  const steps = lastingSteps(part, FIELD_WORDS);
  const tag = steps.filter(({ css }) => css === tagOf(part));
  const own = [...new Set([...steps.slice(0, MAX_OWN_STEPS), ...tag])];
  const way = ancestorsOf(part, MAX_DEPTH, row).filter((outer) => outer !== row);
  const scoped = way.slice(0, MAX_SCOPES).flatMap((outer, level) =>
    lastingSteps(outer, FIELD_WORDS)
      .slice(0, MAX_SCOPE_STEPS)
      .flatMap((scope) => {
        const within = (combinator: string, { css, cost }: CandidateSelector) => ({
          css: scope.css + combinator + css,
          cost: scope.cost + cost + level * COST.level,
        });
        const asChild = [...tag, { css: stepByPlace(part), cost: POSITION_COST }].map((step) => within(" > ", step));
        return [...[...own.slice(0, 1), ...tag].map((step) => within(" ", step)), ...(level === 0 ? asChild : [])];
      }),
  );
  const path = [":root", ...[part, ...way].reverse().map(stepByPlace)].join(" > ");
  const unscopedPlace = { css: stepByPlace(part), cost: POSITION_COST + 1 };
  return [...own, ...byLabel(part), ...scoped, unscopedPlace, { css: path, cost: COST.wholePath }];
}

/** The selectors for these parts of each row, cheapest first. One that only one row suggests names no column. */
export function tryParts(rows: readonly Element[], parts: readonly (readonly Element[])[]): TriedPart[] {
  const suggested = new Map<string, { cost: number; rows: Set<Element> }>();
  for (const [index, row] of rows.entries()) {
    for (const { css, cost } of (parts[index] ?? []).flatMap((part) => selectorsOfPart(part, row))) {
      const known = suggested.get(css) ?? { cost, rows: new Set() };
      suggested.set(css, { cost: Math.min(cost, known.cost), rows: known.rows.add(row) });
    }
  }
  const minRows = Math.min(
    2,
    countOf(parts, ({ length }) => length),
  );
  const shared = [...suggested].filter(([, { rows: suggesting }]) => suggesting.size >= minRows);
  return cheapestFirst(shared.map(([css, { cost }]) => ({ css, cost, matches: matchesInRows(css, rows) })));
}

/** Whether the matches in a row give the value of the wanted element. */
export type GivesWanted = (matches: readonly Element[], wanted: Element) => boolean;

/** A wrong value is worse than none. */
const WRONG_VALUE_COST = 2;
const BY_LUCK_WORTH = 0.99;
/** Small enough that no cost outweighs a row. */
const COST_WEIGHT = 0.0015;
const MAX_JOINED_SELECTORS = 3;
const MAX_TRIED_ADDITIONS = 12;

/**
 * The selector that gives the wanted element in most rows. Where rows differ, as those in a sale do, it is a list of
 * selectors. `variantsOf` gives further forms to try.
 */
export function selectorForWanted(
  rows: readonly Element[],
  wanted: readonly (Element | undefined)[],
  gives: GivesWanted,
  variantsOf: (css: string) => string[] = () => [],
): string | undefined {
  const isRight = (found: Element[], index: number) => wanted[index] !== undefined && gives(found, wanted[index]);
  const worthOf = ({ matches }: Pick<TriedPart, "matches">) =>
    sumOf([...matches.entries()], ([index, found]) => {
      // A selector that matches other things too is right only while the wanted one comes first.
      if (isRight(found, index)) return found.every((match) => isRight([match], index)) ? 1 : BY_LUCK_WORTH;
      return found.some((match) => match.name === "img" || match.name === "a" || textOf(match)) ? -WRONG_VALUE_COST : 0;
    });
  const attempt = (css: string, cost: number) => ({ css, cost, matches: matchesInRows(css, rows) });
  const meritOf = ({ worth, cost }: { worth: number; cost: number }) => worth / rows.length - cost * COST_WEIGHT;
  const bestFirst = (tried: TriedPart[]) =>
    tried.map((part) => ({ ...part, worth: worthOf(part) })).sort((a, b) => meritOf(b) - meritOf(a));
  const triedFor = (isOpen: (index: number) => boolean) => {
    const plain = tryParts(
      rows,
      wanted.map((part, index) => (part && isOpen(index) ? [part] : [])),
    );
    const variants = plain.flatMap(({ css, cost }) =>
      variantsOf(css).map((form) => attempt(form, cost + COST.variant)),
    );
    return bestFirst([...plain, ...variants]);
  };

  let [best] = triedFor(() => true);
  for (let joined = 1; best && joined < MAX_JOINED_SELECTORS; joined++) {
    const { css, matches, worth } = best;
    const additions = triedFor((index) => !isRight(matches[index] ?? [], index)).slice(0, MAX_TRIED_ADDITIONS);
    const [wider] = bestFirst(additions.map((addition) => attempt(`${css}, ${addition.css}`, addition.cost)));
    if (!wider || wider.worth < worth + BY_LUCK_WORTH / 2) break;
    best = wider;
  }
  return best && best.worth > 0 ? best.css : undefined;
}
