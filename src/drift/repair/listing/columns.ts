// Mends one field of a listing's rows. Prices move, so only the rows that still show their stored value can teach.
import type { Element } from "domhandler";
import type { Json } from "../../../core/article.ts";
import type { Path } from "../../../core/difference.ts";
import { isBlank } from "../../../core/item.ts";
import { process } from "../../../extract/fields/processors.ts";
import { matchText } from "../../../html/match.ts";
import { contains, descendants } from "../../../html/tree.ts";
import { learnSelector, type SelectorEvidence, type SelectorExample } from "../../../selectors/choose.ts";
import { countOf, holdsForMost } from "../../../selectors/counting.ts";
import { selectorOf, wordsFor } from "../../../selectors/custom-fields.ts";
import { directiveExample } from "../../../selectors/directive-fields.ts";
import { ancestorsOf } from "../../../selectors/relatives.ts";
import { spreadOver } from "../../../selectors/rows/measures.ts";
import { jsonOf } from "../../../spider/callbacks.ts";
import type { Directive, ValueDirective } from "../../../spider/directives.ts";
import { faultOfField, typeOf } from "../../rows/field-faults.ts";
import { printOf } from "../../rows/pairing.ts";
import type { IsShown } from "../../rows/shown-values.ts";
import { atPath, pathsIn } from "../json-paths.ts";
import { checkedOn, type Mending, MIN_PAGES_TO_VERIFY, repaired, type SpiderEdit, TOLERANCE } from "../mending.ts";
import { editsFor, withoutPadding } from "../value-directive.ts";
import { type WayToRead, waysToRead } from "../ways-to-read.ts";
import { exactly, type FoundRow, finishOf, readField, wantedOf } from "./found-rows.ts";

export interface Column<Kind extends Directive = Directive> {
  name: string;
  directive: Kind;
  /** The spider's definition, and the directive's place in it. */
  definition: unknown;
  path: Path;
  found: readonly FoundRow[];
  isShown: IsShown;
  /** Something of the listing is known to be broken, so a value that differs is less likely to be a new price. */
  isRedesigned: boolean;
}

type ValueColumn = Column<ValueDirective>;

/** Another way to read the field. */
interface Replacement {
  directive: ValueDirective;
  edits: SpiderEdit[];
  evidence: SelectorEvidence;
}

/** A stored value, and the row in which it must be found. */
type Cell = FoundRow & { wanted: Json };
type ElementCell = Cell & { root: Element };

const MAX_CELLS = 30;
const SMALL_COUNT = /^\d{1,2}$/;
/** A count or a rank that has changed may be elsewhere in its row by chance, on up to this share of the rows. */
const MAX_CHANCE_SHARE = 0.2;
/** Otherwise a field may pass over its stored value only on the odd row of a long listing. */
const MAX_PASSED_OVER_SHARE = 0.01;
/** Such as a currency's sign or code. */
const MAX_UNIT_CHARS = 5;
const STRUCK_TAG = /^(?:del|s|strike)$/;
const FORMER_WORD = /(?<![a-z])(?:old|was|former|previous|prev|strike|struck|line-through)(?![a-z])/i;
const MAY_BE_FORMER = /old|was|former|prev|strike|struck|regular|original|list|compare|rrp|msrp|before|\bdel\b/i;

const firstMatch = (css: string, row: Element) => selectorOf(css).select(row, 1)[0] as Element | undefined;
const isFilled = ({ wanted }: Cell) => !isBlank(wanted);
const isAmount = (value: Json) => typeOf(value).startsWith("a number");
const gives = (cell: Cell, name: string, directive: Directive) =>
  exactly(readField(cell, name, directive) ?? null) === exactly(isFilled(cell) ? cell.wanted : null);

function cellsOf({ name, directive, found }: Column): Cell[] {
  return found.map((row) => {
    const wanted = wantedOf(row.stored, name);
    // A `default` processor's value says that nothing matched.
    const unmatched = directive.kind === "value" && process(null, directive.processors, row.page);
    return { ...row, wanted: wanted === unmatched && readField(row, name, directive) === undefined ? null : wanted };
  });
}

function sampleOf(cells: Cell[]): Cell[] {
  const blank = cells.filter((cell) => !isFilled(cell));
  return [...spreadOver(cells.filter(isFilled), MAX_CELLS), ...spreadOver(blank, MAX_CELLS)];
}

const marksFormer = ({ name, attribs }: Element) => STRUCK_TAG.test(name) || FORMER_WORD.test(attribs.class ?? "");

/** After a price has fallen, the stored one is often still shown, struck out. An element that begins with it reads as it. */
function showsFormerPrice(element: Element, { root, wanted }: ElementCell, { name, directive }: ValueColumn): boolean {
  if (!isAmount(wanted) || MAY_BE_FORMER.test(`${name} ${directive.selector?.source}`)) return false;
  const firstNumber = (within: Element) => /\d[\d.,]*/.exec(matchText(within))?.[0];
  const leading = descendants(element).filter((inner) => firstNumber(inner) === firstNumber(element));
  const around = [element, ...ancestorsOf(element, Number.POSITIVE_INFINITY, root)].filter((outer) => outer !== root);
  return [...around, ...leading].some(marksFormer);
}

/** A processor finds a number or a date in any text, so a whole card may seem to hold the first that is in it. */
function withoutWrappers(holders: Element[]): Element[] {
  const wraps = (outer: Element, inner: Element) =>
    inner !== outer && contains(outer, inner) && matchText(outer).length > matchText(inner).length + MAX_UNIT_CHARS;
  return holders.filter((outer) => !holders.some((inner) => wraps(outer, inner)));
}

function exampleOf(cell: ElementCell, way: WayToRead, column: ValueColumn): SelectorExample {
  const { name } = column;
  const { root, wanted } = cell;
  const holders = isFilled(cell)
    ? directiveExample(cell, way.directive, way.ending, wanted, finishOf(name)).anchors()
    : [];
  const current = holders.filter((holder) => !showsFormerPrice(holder, cell, column));
  const isPickedOut = isAmount(wanted) || way.directive.processors.length > 0 || name === "published_date";
  const mayMistakeWrapper = isPickedOut && way.ending === "" && way.directive.gives !== "all";
  const anchors = mayMistakeWrapper || isAmount(wanted) ? withoutWrappers(current) : current;
  function score(css: string): number | undefined {
    const value = readField(cell, name, { ...way.directive, selector: selectorOf(css + way.ending) });
    if (value === undefined) return undefined;
    const isByChance = mayMistakeWrapper && !anchors.includes(firstMatch(css, root) as Element);
    return Number(exactly(value) === exactly(wanted) && !isByChance);
  }
  return { root, isEmpty: !isFilled(cell), anchors: () => anchors, score };
}

function isInTwoPlaces({ anchors }: SelectorExample): boolean {
  const all = anchors();
  return all.filter((outer) => !all.some((inner) => inner !== outer && contains(outer, inner))).length > 1;
}

/** Whether so many rows still show their stored value that it is no chance. */
const areEnough = (showing: number, filled: number) => showing >= MIN_PAGES_TO_VERIFY && showing * 2 >= filled;

function otherSelector(column: ValueColumn, cells: ElementCell[]): Replacement | undefined {
  const { name, directive } = column;
  const filled = cells.filter(isFilled);
  const values = filled.map(({ wanted }) => wanted);
  const words = wordsFor(name, directive.selector?.source);
  const readsFormer = (css: string) =>
    filled.some((cell) => {
      const match = firstMatch(css, cell.root);
      return match && showsFormerPrice(match, cell, column);
    });
  for (const way of waysToRead(directive, values)) {
    const examples = cells.map((cell) => exampleOf(cell, way, column));
    const showing = examples.filter(({ anchors }) => anchors().length > 0);
    if (!areEnough(showing.length, filled.length)) continue;
    // Two columns that agree today, such as a price and a list price, can be told apart only by their names.
    const mayPartWays = values.every(isAmount) || new Set(values.map(exactly)).size === 1;
    const isAmbiguous = mayPartWays && showing.every(isInTwoPlaces);
    const accepts = isAmbiguous ? (css: string) => words.test(css) : undefined;
    const taught = [...showing, ...examples.filter(({ isEmpty }) => isEmpty)];
    const learned = learnSelector(taught, { words, ...TOLERANCE, mayMiss: 0, accepts, refuses: readsFormer });
    if (!learned) continue;
    const finalWay = withoutPadding(way, learned.css, filled);
    const mended = { ...way.directive, selector: selectorOf(learned.css + way.ending) };
    return { directive: mended, edits: editsFor(column, finalWay, learned.css), evidence: learned };
  }
  return undefined;
}

const jsonPathsOf = (cells: Cell[]) => pathsIn(cells.flatMap(({ root }) => ("json" in root ? [root.json] : [])));

function otherPath({ name, directive, path }: ValueColumn, cells: Cell[]): Replacement | undefined {
  const filled = cells.filter(isFilled);
  const mayBeFormer = MAY_BE_FORMER.test(`${name} ${directive.json?.path.source}`);
  const tried = jsonPathsOf(cells)
    .filter((source) => mayBeFormer || !FORMER_WORD.test(source.replace(/[A-Z]/g, " $&")))
    .map((source) => {
      const mended = atPath(directive, source);
      return { source, mended, agreed: countOf(filled, (cell) => gives(cell, name, mended)) };
    })
    .filter(({ agreed }) => areEnough(agreed, filled.length));
  const most = Math.max(...tried.map(({ agreed }) => agreed));
  const best = tried.filter(({ agreed }) => agreed === most);
  const words = wordsFor(name, directive.json?.path.source);
  const [chosen, rival] = best.length > 1 ? best.filter(({ source }) => words.test(source)) : best;
  if (!chosen || rival) return undefined;
  const edits = [{ path: [...path, "json_path"], after: chosen.source }];
  return { directive: chosen.mended, edits, evidence: checkedOn(filled.length, chosen.agreed) };
}

type Reading = "selector" | "path";

/** Nothing for a directive that is judged, but never rewritten: a list, or one that reads the whole page. */
function readingOf({ directive, found: [row] }: Column): Reading | undefined {
  if (directive.kind !== "value" || !row) return undefined;
  if ("json" in row.root) return jsonOf(directive)?.from === "scope" ? "path" : undefined;
  return directive.selector && "selector";
}

function holdsWanted(cell: Cell, column: ValueColumn): boolean {
  const { name, directive } = column;
  if ("json" in cell.root) return jsonPathsOf([cell]).some((source) => gives(cell, name, atPath(directive, source)));
  const ways = waysToRead(directive, [cell.wanted]);
  return ways.some((way) => exampleOf(cell as ElementCell, way, column).anchors().length > 0);
}

/** What `health` would say of the field, if this directive read it in the rows that were found. */
function faultWith(directive: Directive, { name, found, isShown }: Column) {
  const stored = found.map((row) => row.stored);
  const pairs = found.map((row) => {
    const value = readField(row, name, directive) ?? process(null, directive.processors, row.page);
    return { stored: row.stored, fresh: { ...row.stored, fields: { ...row.stored.fields, [name]: value } } };
  });
  return faultOfField(name, { stored, fresh: pairs.map(({ fresh }) => fresh), pairs, isShown });
}

/** The rows that still show their stored value and do not give it, unless they are too few to mean anything. */
function passedOverBy(directive: Directive, column: Column, cells: Cell[]): Cell[] {
  const { name, isRedesigned } = column;
  const filled = readingOf(column) ? cells.filter(isFilled) : [];
  const isRead = (cell: Cell) => readField(cell, name, directive) !== undefined;
  const passedOver = filled
    .filter((cell) => !gives(cell, name, directive) && (isRedesigned || !isRead(cell)))
    .filter((cell) => holdsWanted(cell, column as ValueColumn));
  const sure = countOf(passedOver, (cell) => isRedesigned && !(isRead(cell) && SMALL_COUNT.test(printOf(cell.wanted))));
  const areMany = passedOver.length > Math.max(1, filled.length * MAX_CHANCE_SHARE);
  return areMany || sure > filled.length * MAX_PASSED_OVER_SHARE ? passedOver : [];
}

function judge(column: Column, cells: Cell[]): Mending {
  const { name, directive, path, isRedesigned } = column;
  const broken = (fault: string, misleads: boolean): Mending => ({
    path,
    state: "unverified",
    misleads,
    fault,
    edits: [],
  });
  const fault = faultWith(directive, column);
  if (fault) return broken(fault.description, fault.misleads);
  const filled = cells.filter(isFilled);
  const isRead = (cell: Cell) => readField(cell, name, directive) !== undefined;
  const wasAskedFor = cells.every(({ stored }) => Object.hasOwn(stored.fields, name));
  if (isRedesigned && filled.length === 0 && wasAskedFor && holdsForMost(cells, isRead))
    return broken("gives a value on rows that had none", true);
  const passedOver = passedOverBy(directive, column, cells);
  if (passedOver.length === 0) return { path, state: "working", misleads: false, fault: "", edits: [] };
  return broken(
    `passes over its stored value on ${passedOver.length} of ${filled.length} rows`,
    passedOver.some(isRead),
  );
}

function whyUnverified(column: Column, cells: Cell[]): string {
  const reading = readingOf(column);
  if (!reading) return "a directive of its kind is not rewritten";
  const filled = cells.filter(isFilled);
  if (filled.length < MIN_PAGES_TO_VERIFY) return `it takes ${MIN_PAGES_TO_VERIFY} stored values to verify another`;
  const showing = countOf(filled, (cell) => holdsWanted(cell, column as ValueColumn));
  if (showing === 0) return "no row still shows its stored value";
  if (!areEnough(showing, filled.length))
    return `only ${showing} of ${filled.length} rows still show their stored value`;
  return `no one ${reading} is sure to give just the stored values`;
}

/** It is learned from a sample, and must then hold on every row. The rows that refute it get one chance to teach. */
function replacementFor(column: ValueColumn, cells: Cell[]): Replacement | undefined {
  const learn = (taught: Cell[]) =>
    readingOf(column) === "path" ? otherPath(column, taught) : otherSelector(column, taught as ElementCell[]);
  const refuting = (other: Replacement | undefined) =>
    other ? passedOverBy(other.directive, { ...column, isRedesigned: true }, cells) : [];
  const sample = sampleOf(cells);
  const first = learn(sample);
  const missed = refuting(first);
  const other = missed.length > 0 ? learn([...new Set([...sample, ...spreadOver(missed, MAX_CELLS)])]) : first;
  // The rows whose values have changed taught nothing, so the replacement must look right on them too.
  return other && refuting(other).length === 0 && !faultWith(other.directive, column) ? other : undefined;
}

export function mendColumn(column: Column): Mending {
  const cells = cellsOf(column);
  const mending = judge(column, cells);
  if (mending.state === "working") return mending;
  const other = readingOf(column) && replacementFor(column as ValueColumn, cells);
  if (!other) return { ...mending, fault: `${mending.fault}, and ${whyUnverified(column, cells)}` };
  const values = cells.map(({ wanted }) => wanted);
  return repaired(mending, other.edits, other.evidence, values);
}
