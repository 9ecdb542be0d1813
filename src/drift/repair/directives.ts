import type { Element } from "domhandler";
import type { Json, JsonObject } from "../../core/article.ts";
import { type Path, valueAt } from "../../core/difference.ts";
import { isBlank } from "../../core/item.ts";
import { rawValue, rowsOf } from "../../extract/fields/evaluate.ts";
import { blankItem, withFields } from "../../extract/fields/item.ts";
import { matchText } from "../../html/match.ts";
import { parentElement } from "../../html/tree.ts";
import { isDateOfUpdate } from "../../selectors/anchors.ts";
import type { Example } from "../../selectors/choose.ts";
import { selectorOf, wordsFor } from "../../selectors/custom-fields.ts";
import {
  directiveExample,
  directiveValue,
  endingOf,
  type Finish,
  type Place,
} from "../../selectors/directive-fields.ts";
import { likeness, SAME, SHORT_CHARS, squeezed } from "../../selectors/likeness.ts";
import { pathsLike } from "../../selectors/records.ts";
import type { Directive, ListDirective, ValueDirective } from "../../spider/directives.ts";
import { isRecord } from "../../spider/values.ts";
import { type Edit, judge, type Mending, MIN_PAGES, relearn, repaired, TOLERANCE, unverified } from "./mend.ts";
import { type Way, waysToRead } from "./readings.ts";

export type KnownField = Place & { wanted: Json };

const CORE_FIELDS = ["title", "content", "author", "published_date"] as const;
const MAX_ROWS = 24;
const MAX_ROW_DEPTH = 5;

/** A core field is stored as text, and a date in ISO 8601. */
export function finishFor(name: string): Finish | undefined {
  const core = CORE_FIELDS.find((field) => field === name);
  return core && ((value, page) => withFields(blankItem(""), { [core]: value }, page)[core]);
}

/** Where a directive is written. */
interface Written {
  definition: unknown;
  path: Path;
}

function editsFor({ definition, path }: Written, old: ValueDirective, way: Way, css: string): Edit[] {
  const writtenAs = (key: string) => valueAt(definition, [...path, key]);
  const changes = {
    css: css + way.ending,
    ...(writtenAs("xpath") !== undefined && { xpath: undefined }),
    ...(!old.selector && { schema: undefined }),
    ...(way.directive.gives !== old.gives && { to_text: way.directive.gives === "text" || undefined }),
    ...(way.processors.length > 0 && { processors: [...way.processors, ...[writtenAs("processors") ?? []].flat()] }),
  };
  return Object.entries(changes).map(([key, after]) => ({ path: [...path, key], after }));
}

/** Values are compared without their white space, so a new selector may bring some that the stored ones lack. */
function trimmed(way: Way, css: string, known: KnownField[]): Way {
  const isPadded = (value: Json | undefined) => typeof value === "string" && value !== value.trim();
  const directive = { ...way.directive, selector: selectorOf(css + way.ending) };
  const gainsPadding =
    !known.some(({ wanted }) => isPadded(wanted)) && known.some((field) => isPadded(directiveValue(field, directive)));
  return gainsPadding ? { ...way, processors: [{ type: "strip" }, ...way.processors] } : way;
}

/** The value may still be in the page's schema.org data, under another property. */
function otherSchemaPath(directive: ValueDirective, known: KnownField[], finish: Finish | undefined) {
  const filled = known.filter(({ wanted }) => !isBlank(wanted));
  const paths = directive.selector || filled.length < MIN_PAGES ? [] : pathsLike(directive.schema ?? "");
  return paths
    .map((schema) => ({
      schema,
      learned_from: 0,
      checked_on: filled.length,
      agreed: filled.filter(
        (field) => likeness(directiveValue(field, { ...directive, schema }, finish), field.wanted) >= SAME,
      ).length,
    }))
    .find(({ agreed }) => agreed >= filled.length * (1 - TOLERANCE.mayDiffer));
}

function mendValue(
  written: Written,
  name: string,
  directive: ValueDirective,
  known: KnownField[],
  finish: Finish | undefined,
): Mending {
  const values = known.map(({ wanted }) => wanted);
  const examplesFor = (way: Way): Example[] =>
    known
      .map((field) => directiveExample(field, way.directive, way.ending, field.wanted, finish))
      .map((example) =>
        name === "published_date"
          ? { ...example, anchors: () => example.anchors().filter((anchor) => !isDateOfUpdate(anchor)) }
          : example,
      );
  const ways = waysToRead(directive, values);
  const usual = examplesFor(ways[0] as Way);
  const mending = judge(
    written.path,
    name,
    known.map((field, index) => ({
      wanted: usual[index]?.isEmpty ? null : field.wanted,
      given: directiveValue(field, directive, finish),
    })),
  );
  if (mending.state === "working") return mending;
  const moved = otherSchemaPath(directive, known, finish);
  if (moved) return repaired(mending, [{ path: [...written.path, "schema"], after: moved.schema }], moved, values);
  for (const way of ways) {
    const examples = examplesFor(way);
    // `::text` leaves out what the element's children hold, so the element's own extent says nothing.
    const texts = values.flatMap((wanted, index) =>
      typeof wanted === "string" && wanted.length > SHORT_CHARS && /^(?: ::text)?$/.test(way.ending)
        ? { example: examples[index] as Example, wanted, leftOut: [], takesAll: way.directive.gives === "text" }
        : [],
    );
    const { learned, misfit } = relearn(examples, values, wordsFor(name, directive.selector?.source), texts);
    if (learned)
      return repaired(
        mending,
        editsFor(written, directive, trimmed(way, learned.css, known), learned.css),
        learned,
        values,
      );
    if (misfit) return unverified(mending, usual, values, misfit);
  }
  return unverified(mending, usual, values);
}

const rowsIn = ({ wanted }: KnownField) =>
  Array.isArray(wanted) ? wanted.filter((row): row is JsonObject => isRecord(row)) : [];

/** A selector of rows must find as many as were stored, each showing the values of its own. */
function rowsExample(field: KnownField, { fields }: ListDirective): Example {
  const rows = rowsIn(field);
  const inner = Object.entries(fields).flatMap(([name, directive]) =>
    directive.kind === "value" ? [{ name, directive }] : [],
  );
  const holders = (root: Place["root"], row: JsonObject | undefined) =>
    inner
      .filter(({ name }) => !isBlank(row?.[name]))
      .map(({ name, directive }) =>
        directiveExample({ ...field, root }, directive, endingOf(directive), row?.[name] ?? null).anchors(),
      );
  const showsRow = (element: Element, row: JsonObject | undefined) =>
    holders(element, row).every((found) => found.length > 0);
  const anchors = () => {
    const [rarest = []] = holders(field.root, rows[0]).sort((a, b) => a.length - b.length);
    const around = rarest.flatMap((start) => {
      const chain = [start];
      for (
        let outer = parentElement(start);
        outer && outer !== field.root && chain.length <= MAX_ROW_DEPTH;
        outer = parentElement(outer)
      )
        chain.push(outer);
      return chain;
    });
    return [...new Set(around)].filter((element) => showsRow(element, rows[0]));
  };
  const scores = new Map<string, number>();
  const score = (css: string) => {
    const found = rowsOf(field.root, selectorOf(css));
    if (found.length !== rows.length || found.length === 0) return found.length === 0 ? undefined : 0;
    const key = found.map((element) => `${element.name} ${squeezed(matchText(element)).length}`).join();
    if (!scores.has(key))
      scores.set(key, Number(found.slice(0, MAX_ROWS).every((element, index) => showsRow(element, rows[index]))));
    return scores.get(key);
  };
  return { root: field.root, isEmpty: rows.length === 0, anchors, score };
}

function mendList(
  { definition, path }: Written,
  name: string,
  directive: ListDirective,
  known: KnownField[],
): Mending[] {
  // Rows come and go, so only a list that is empty where it was not has lost its selector.
  const readings = known.map((field) => ({
    wanted: field.wanted,
    given: rawValue(field.page, field.root, { ...directive, fields: {} }),
  }));
  let mending = judge([...path, "selector"], name, readings);
  let { selector } = directive;
  if (mending.state !== "working") {
    const [examples, values] = [known.map((field) => rowsExample(field, directive)), known.map(({ wanted }) => wanted)];
    const { learned } = relearn(examples, values, wordsFor(name.replace(/s$/, ""), selector.source));
    if (!learned) return [unverified(mending, examples, values)];
    mending = repaired(mending, [{ path: mending.path, after: learned.css }], learned, values);
    selector = selectorOf(learned.css);
  }
  const rows = known.flatMap((field) => {
    const found = rowsOf(field.root, selector);
    return found.length === rowsIn(field).length
      ? found.map((root, index) => ({ page: field.page, root, row: rowsIn(field)[index] }))
      : [];
  });
  const step = Math.ceil(rows.length / MAX_ROWS);
  const sampled = rows.filter((_, index) => index % step === 0);
  return [
    mending,
    ...Object.entries(directive.fields).flatMap(([inner, own]) =>
      mendDirective(
        { definition, path: [...path, "extract", inner] },
        inner,
        own,
        sampled.map(({ row, ...place }) => ({ ...place, wanted: row?.[inner] ?? null })),
      ),
    ),
  ];
}

/** Nothing for a field that is not read from the page. */
export function mendDirective(
  written: Written,
  name: string,
  directive: Directive,
  known: KnownField[],
  finish?: Finish,
): Mending[] {
  if (directive.kind === "list") return mendList(written, name, directive, known);
  return directive.kind === "value" && (directive.selector ?? directive.schema) && name !== "url"
    ? [mendValue(written, name, directive, known, finish)]
    : [];
}
