// Finds a short selector that matches a set of rows and nothing else, and that should do so on the next page too.
import type { Element } from "domhandler";
import { CssSelector } from "../../html/css.ts";
import type { Page } from "../../html/page.ts";
import { classesOf, descendants, parentElement } from "../../html/tree.ts";
import { countOf, tally } from "../counting.ts";
import { ancestorsOf } from "../relatives.ts";
import { type CandidateSelector, isGenerated, isLayoutName, tagOf } from "../steps.ts";
import { cheapestFirst, cheapestOfEach, isQuotable, lastingSteps } from "./lasting-steps.ts";
import { childElements, measuresOf, spreadOver } from "./measures.ts";
import { headersOver } from "./table-grid.ts";

interface TriedSelector extends CandidateSelector {
  matches: Element[];
  /** The rows that it misses, and the other things that it matches. */
  faults: number;
}

const ROW_WORDS = /product|item|card|result|post|entry|article|row|list|grid|story|teaser|tile|job|event|table/i;
const MAX_SAMPLED_ROWS = 40;
const MAX_OWN_STEPS = 4;
const MAX_SCOPES = 14;
const MAX_ANCESTORS = 12;
const MAX_REFINEMENTS = 8;
/** A missed row is lost without a sign, where a stray one is seen. */
const MISSED_ROW_FAULTS = 2;
const TOLERATED_FAULT_SHARE = 0.1;
const COST = { level: 0.15, header: 4, position: 12 };
/** Conditions that tell a table's rows of data from its headers, captions and totals. */
const TABLE_CONDITIONS = [
  ":has(td)",
  ":has(td + td)",
  ":has(td):has(> * + *)",
  ":has(td):not(:has([colspan]))",
  ":not(:first-child)",
  ":not(:first-child):has(td + td)",
];

/** A list's rows on one of its pages. */
export interface RowsOnPage {
  page: Page;
  rows: readonly Element[];
}

const stepsOf = (element: Element) => lastingSteps(element, ROW_WORDS).filter(({ css }) => !css.includes("href"));

/** The steps that all of the lists have, each at its lowest cost. */
function sharedSteps(lists: readonly CandidateSelector[][]): CandidateSelector[] {
  const counts = tally(lists.flatMap((steps) => [...new Set(steps.map(({ css }) => css))]));
  return cheapestOfEach(lists.flat()).filter(({ css }) => counts.get(css) === lists.length);
}

/** What may stand before a row's own step. Each ends in its combinator. */
function scopesOf(row: Element): CandidateSelector[] {
  const [header] = headersOver(row).filter(isQuotable);
  return ancestorsOf(row, MAX_ANCESTORS).flatMap((outer, level) => {
    const { summary = "" } = outer.attribs;
    const steps = stepsOf(outer).filter(({ css }) => level === 0 || !/^(?:div|span|html|body)$/.test(css));
    if (outer.name === "table" && isQuotable(summary)) steps.push({ css: `table[summary="${summary}"]`, cost: 2 });
    if (outer.name === "table" && header) steps.push({ css: `table:has(th:contains("${header}"))`, cost: COST.header });
    const between = ancestorsOf(row, level).reverse().map(tagOf);
    const ways = level === 0 ? [" > "] : [" ", ` > ${between.join(" > ")} > `];
    if (row.name === "tr" && level > 0) ways.unshift(" tbody ");
    return steps.flatMap(({ css, cost }) =>
      ways.map((way, index) => ({ css: css + way, cost: cost + (level + index) * COST.level })),
    );
  });
}

/** The last resort: each container by its place among its siblings, up to one that has an id. */
function scopeByPosition(row: Element): CandidateSelector {
  let css = "";
  for (let outer = parentElement(row); outer; outer = parentElement(outer)) {
    const byId = stepsOf(outer).find((step) => step.css.startsWith("#"));
    const above = parentElement(outer);
    if (byId || !above || outer.name === "body")
      return { css: `${byId?.css ?? tagOf(outer)} > ${css}`, cost: COST.position };
    const { name } = outer;
    const sameTag = childElements(above).filter((sibling) => sibling.name === name);
    css = `${tagOf(outer)}${sameTag.length > 1 ? `:nth-of-type(${sameTag.indexOf(outer) + 1})` : ""} > ${css}`;
  }
  return { css, cost: COST.position };
}

/** Conditions that the rows meet and the strays may not: a header row, an advertisement, a "load more" button. */
function refinementsFor(sample: readonly Element[], strays: readonly Element[]): string[] {
  const partsOf = (row: Element) => descendants(row).slice(0, MAX_SAMPLED_ROWS).flatMap(stepsOf);
  const [stray] = strays as [Element];
  const strayParts = new Set(partsOf(stray).map(({ css }) => css));
  const parts = sharedSteps(sample.map(partsOf)).filter(({ css }) => !strayParts.has(css));
  const rowClasses = new Set(sample.flatMap(classesOf));
  const strayClasses = classesOf(stray).filter((name) => !rowClasses.has(name) && /^[a-z][\w-]*$/i.test(name));
  const without = (names: string[]) => names.slice(0, MAX_REFINEMENTS).map((name) => `:not(.${name})`);
  const isMeaningful = (name: string) => !isLayoutName(name) && !isGenerated(name) && !/\d/.test(name);
  return [
    ...(stray.name === "tr" ? TABLE_CONDITIONS : []),
    // Leaving a known stray out cannot lose a row on a later page, as asking for a part can.
    ...without(strayClasses.filter(isMeaningful)),
    ...parts.slice(0, MAX_REFINEMENTS).map(({ css }) => `:has(${css})`),
    ...without(strayClasses),
  ];
}

/** A match that shows nothing gives no item, so it is no row. */
export function rowsMatching(css: string, page: Page): Element[] {
  const measureOf = measuresOf(page);
  const matches = new CssSelector(css).select(page.document) as Element[];
  return matches.filter((match) => measureOf(match).chars + measureOf(match).links > 0);
}

/** The selector with the fewest faults on all of the pages. */
export function selectorForRows(pages: readonly RowsOnPage[]): string {
  const rows = pages.flatMap((onPage) => onPage.rows);
  const wanted = new Set(rows);
  const sample = spreadOver(rows, MAX_SAMPLED_ROWS);
  function attempt({ css, cost }: CandidateSelector): TriedSelector {
    const matches = pages.flatMap(({ page }) => rowsMatching(css, page));
    const hits = countOf(matches, (match) => wanted.has(match));
    return { css, cost, matches, faults: (rows.length - hits) * MISSED_ROW_FAULTS + matches.length - hits };
  }
  function bestOf(candidates: CandidateSelector[], known?: TriedSelector): TriedSelector {
    let best = known;
    for (const candidate of cheapestFirst(candidates)) {
      if (best?.faults === 0) break;
      const tried = attempt(candidate);
      if (!best || tried.faults < best.faults) best = tried;
    }
    return best as TriedSelector;
  }
  function refined(best: TriedSelector): TriedSelector {
    const strays = best.matches.filter((match) => !wanted.has(match));
    if (strays.length === 0) return best;
    const conditions = refinementsFor(sample, strays);
    const better = bestOf(
      conditions.map((condition, index) => ({ css: best.css + condition, cost: index })),
      best,
    );
    // A table may have strays of several kinds: its header, and headings among its rows.
    return better !== best && strays[0]?.name === "tr" ? refined(better) : better;
  }

  const [first] = rows as [Element];
  const tag = { css: tagOf(first), cost: 1 };
  const named = sharedSteps(sample.map(stepsOf))
    .filter(({ css }) => css !== tag.css)
    .slice(0, MAX_OWN_STEPS);
  const scopes = sharedSteps(sample.map(scopesOf));
  const scoped = (scope: CandidateSelector, steps: CandidateSelector[]) =>
    steps.map((own) => ({ css: scope.css + own.css, cost: scope.cost + own.cost }));
  const byName = [
    ...named,
    { ...tag, cost: first.name === "article" ? 2 : COST.position },
    ...scopes.slice(0, MAX_SCOPES).flatMap((scope) => scoped(scope, [tag, ...named.slice(0, 2)])),
    ...scopes.slice(MAX_SCOPES, MAX_SCOPES * 4).flatMap((scope) => scoped(scope, [named[0] ?? tag])),
  ];
  const best = refined(bestOf(byName));
  if (best.faults === 0) return best.css;
  const byPosition = refined(bestOf(scoped(scopeByPosition(first), [tag, ...named])));
  // A place is easily lost, so it must do much better than a name.
  const isMuchBetter = byPosition.faults * 2 < best.faults && best.faults > rows.length * TOLERATED_FAULT_SHARE;
  return (isMuchBetter ? byPosition : best).css;
}
