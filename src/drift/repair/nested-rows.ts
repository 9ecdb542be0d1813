// Mends the selector that finds the rows of a nested list.
import type { Element } from "domhandler";
import type { JsonObject } from "../../core/article.ts";
import { isBlank } from "../../core/item.ts";
import { rawValue, rowsOf } from "../../extract/fields/evaluate.ts";
import { matchText } from "../../html/match.ts";
import { parentElement } from "../../html/tree.ts";
import type { SelectorExample } from "../../selectors/choose.ts";
import { selectorOf, wordsFor } from "../../selectors/custom-fields.ts";
import { type DirectiveScope, directiveExample, endingOf } from "../../selectors/directive-fields.ts";
import { squeezed } from "../../selectors/likeness.ts";
import type { ListDirective } from "../../spider/directives.ts";
import { isRecord } from "../../spider/values.ts";
import { judgeSelector, type Mending, repaired } from "./mending.ts";
import { relearn, unverified } from "./relearn.ts";
import type { DirectiveCase, KnownField } from "./value-directive.ts";

/** A row on a page, and the values that were stored for it. */
export type KnownRow = DirectiveScope & { row: JsonObject | undefined };

const MAX_COMPARED_ROWS = 24;
/** How far above one of its values a row's element may be. */
const MAX_ROW_DEPTH = 5;

function storedRows({ wanted }: KnownField): JsonObject[] {
  return Array.isArray(wanted) ? wanted.filter((row): row is JsonObject => isRecord(row)) : [];
}

/** For each filled value of the row, the elements inside `place` that hold it. */
function holdersOfValues(place: DirectiveScope, row: JsonObject | undefined, { fields }: ListDirective): Element[][] {
  return Object.entries(fields).flatMap(([name, directive]) => {
    const value = row?.[name] ?? null;
    if (directive.kind !== "value" || isBlank(value)) return [];
    return [directiveExample(place, directive, endingOf(directive), value).anchors()];
  });
}

function selfAndAncestors(element: Element, root: DirectiveScope["root"]): Element[] {
  const elements = [element];
  let outer = parentElement(element);
  while (outer && outer !== root && elements.length <= MAX_ROW_DEPTH) {
    elements.push(outer);
    outer = parentElement(outer);
  }
  return elements;
}

/** A selector of rows must find as many as were stored, each showing the values of its own. */
function rowsExample(field: KnownField, list: ListDirective): SelectorExample {
  const rows = storedRows(field);
  const showsRow = (element: Element, index: number) =>
    holdersOfValues({ ...field, root: element }, rows[index], list).every((holders) => holders.length > 0);

  /** The elements that may be the first row. They are looked for around its rarest value. */
  function anchors(): Element[] {
    const [rarest = []] = holdersOfValues(field, rows[0], list).sort((a, b) => a.length - b.length);
    const around = new Set(rarest.flatMap((holder) => selfAndAncestors(holder, field.root)));
    return [...around].filter((element) => showsRow(element, 0));
  }

  // Many selectors find the same elements, which need to be compared with the rows only once.
  const scoreByElements = new Map<string, number>();
  function score(css: string): number | undefined {
    const found = rowsOf(field.root, selectorOf(css));
    if (found.length === 0) return undefined;
    if (found.length !== rows.length) return 0;
    const key = found.map((element) => `${element.name} ${squeezed(matchText(element)).length}`).join();
    if (!scoreByElements.has(key)) scoreByElements.set(key, Number(found.slice(0, MAX_COMPARED_ROWS).every(showsRow)));
    return scoreByElements.get(key);
  }

  return { root: field.root, isEmpty: rows.length === 0, anchors, score };
}

/** An even sample of the rows, from the pages that have as many as were stored. */
function sampleRows(known: KnownField[], selector: ListDirective["selector"]): KnownRow[] {
  const rows = known.flatMap((field) => {
    const stored = storedRows(field);
    const found = rowsOf(field.root, selector);
    if (found.length !== stored.length) return [];
    return found.map((root, index) => ({ page: field.page, root, row: stored[index] }));
  });
  const step = Math.ceil(rows.length / MAX_COMPARED_ROWS);
  return rows.filter((_, index) => index % step === 0);
}

/** `rows` are for mending the list's inner fields. They are absent if no selector finds the rows. */
export function mendRowSelector(list: DirectiveCase<ListDirective>): { mending: Mending; rows?: KnownRow[] } {
  const { name, directive, path, known } = list;
  // Rows come and go, so only a list that is empty where it was not has lost its selector.
  const readings = known.map(({ page, root, wanted }) => ({
    wanted,
    given: rawValue(page, root, { ...directive, fields: {} }),
  }));
  const mending = judgeSelector([...path, "selector"], name, readings);
  if (mending.state === "working") return { mending, rows: sampleRows(known, directive.selector) };
  const examples = known.map((field) => rowsExample(field, directive));
  const values = known.map(({ wanted }) => wanted);
  const singular = name.replace(/s$/, "");
  const { learned } = relearn(examples, values, wordsFor(singular, directive.selector.source));
  if (!learned) return { mending: unverified(mending, examples, values) };
  return {
    mending: repaired(mending, [{ path: mending.path, after: learned.css }], learned, values),
    rows: sampleRows(known, selectorOf(learned.css)),
  };
}
