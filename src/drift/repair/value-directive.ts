// Mends a directive that gives one field by a selector, or from the page's schema.org data.
import type { Json } from "../../core/article.ts";
import { type Path, valueAt } from "../../core/difference.ts";
import { isBlank } from "../../core/item.ts";
import { isDateOfUpdate } from "../../selectors/anchors.ts";
import type { SelectorExample } from "../../selectors/choose.ts";
import { selectorOf, wordsFor } from "../../selectors/custom-fields.ts";
import {
  type DirectiveScope,
  directiveExample,
  directiveValue,
  type Finish,
} from "../../selectors/directive-fields.ts";
import type { KnownText } from "../../selectors/fit.ts";
import { likeness, SAME, SHORT_CHARS } from "../../selectors/likeness.ts";
import { pathsLike } from "../../selectors/records.ts";
import type { Directive, ValueDirective } from "../../spider/directives.ts";
import {
  checkedOn,
  judgeSelector,
  type Mending,
  MIN_PAGES_TO_VERIFY,
  repaired,
  type SpiderEdit,
  TOLERANCE,
} from "./mending.ts";
import { relearn, unverified } from "./relearn.ts";
import { type WayToRead, waysToRead } from "./ways-to-read.ts";

/** A field's stored value, with the page or the row in which it must be found. */
export type KnownField = DirectiveScope & { wanted: Json; json?: Json | undefined };

/** A directive of a spider, and what is known of its field. */
export interface DirectiveCase<Kind extends Directive = Directive> {
  name: string;
  directive: Kind;
  /** The spider's definition, and the directive's place in it. */
  definition: unknown;
  path: Path;
  known: KnownField[];
  /** What happens to the directive's value before it is stored. */
  finish?: Finish | undefined;
}

type ValueCase = DirectiveCase<ValueDirective>;

const valuesOf = ({ known }: ValueCase) => known.map(({ wanted }) => wanted);

export function editsFor(
  { definition, path, directive: old }: Pick<ValueCase, "definition" | "path" | "directive">,
  way: WayToRead,
  css: string,
): SpiderEdit[] {
  const writtenAs = (key: string) => valueAt(definition, [...path, key]);
  const changes: Record<string, unknown> = { css: css + way.ending };
  if (writtenAs("xpath") !== undefined) changes.xpath = undefined;
  if (!old.selector) changes[old.schema === undefined ? "record" : "schema"] = undefined;
  if (way.directive.gives !== old.gives) changes.to_text = way.directive.gives === "text" ? true : undefined;
  if (way.processors.length > 0) changes.processors = [way.processors, writtenAs("processors") ?? []].flat();
  return Object.entries(changes).map(([key, after]) => ({ path: [...path, key], after }));
}

/** Values are compared without their white space, so a new selector may bring some that the stored ones lack. */
export function withoutPadding(way: WayToRead, css: string, known: KnownField[]): WayToRead {
  const isPadded = (value: Json | undefined) => typeof value === "string" && value !== value.trim();
  const directive = { ...way.directive, selector: selectorOf(css + way.ending) };
  const gainsPadding =
    !known.some(({ wanted }) => isPadded(wanted)) && known.some((field) => isPadded(directiveValue(field, directive)));
  return gainsPadding ? { ...way, processors: [{ type: "strip" }, ...way.processors] } : way;
}

function examplesFor(way: WayToRead, { name, known, finish }: ValueCase): SelectorExample[] {
  const examples = known.map((field) => directiveExample(field, way.directive, way.ending, field.wanted, finish));
  if (name !== "published_date") return examples;
  // Until an article is corrected, the date of its last update is the same as that of its publication.
  return examples.map((example) => ({
    ...example,
    anchors: () => example.anchors().filter((anchor) => !isDateOfUpdate(anchor)),
  }));
}

/** The long values, whose element must hold no more and no less than them. */
function longTexts(way: WayToRead, examples: SelectorExample[], values: Json[]): KnownText[] {
  // An attribute, or `::text` with no space before it, takes only a part of the element, whose extent then says nothing.
  const readsWholeElement = way.ending === "" || way.ending === " ::text";
  if (!readsWholeElement) return [];
  const takesAll = way.directive.gives === "text";
  return values.flatMap((wanted, index) =>
    typeof wanted === "string" && wanted.length > SHORT_CHARS
      ? { example: examples[index] as SelectorExample, wanted, leftOut: [], takesAll }
      : [],
  );
}

/** A value from the page's schema.org data may still be there, under another property. */
function mendSchemaPath(broken: Mending, field: ValueCase): Mending | undefined {
  const { directive, path, known, finish } = field;
  const filled = known.filter(({ wanted }) => !isBlank(wanted));
  if (directive.selector || filled.length < MIN_PAGES_TO_VERIFY) return undefined;
  for (const schema of pathsLike(directive.schema ?? "")) {
    const agrees = (page: KnownField) =>
      likeness(directiveValue(page, { ...directive, schema }, finish), page.wanted) >= SAME;
    const agreed = filled.filter(agrees).length;
    if (agreed < filled.length * (1 - TOLERANCE.mayDiffer)) continue;
    const edit = { path: [...path, "schema"], after: schema };
    return repaired(broken, [edit], checkedOn(filled.length, agreed), valuesOf(field));
  }
  return undefined;
}

export function mendValueDirective(field: ValueCase): Mending {
  const { name, directive, path, known, finish } = field;
  const values = valuesOf(field);
  const ways = waysToRead(directive, values);
  const usualExamples = examplesFor(ways[0] as WayToRead, field);
  const readings = known.map((page, index) => ({
    wanted: usualExamples[index]?.isEmpty ? null : page.wanted,
    given: directiveValue(page, directive, finish),
  }));
  const mending = judgeSelector(path, name, readings);
  if (mending.state === "working") return mending;
  const moved = mendSchemaPath(mending, field);
  if (moved) return moved;
  const words = wordsFor(name, directive.selector?.source);
  for (const way of ways) {
    const examples = examplesFor(way, field);
    const { learned, misfit } = relearn(examples, values, words, longTexts(way, examples, values));
    if (learned) {
      const edits = editsFor(field, withoutPadding(way, learned.css, known), learned.css);
      return repaired(mending, edits, learned, values);
    }
    if (misfit) return unverified(mending, usualExamples, values, misfit);
  }
  return unverified(mending, usualExamples, values);
}
