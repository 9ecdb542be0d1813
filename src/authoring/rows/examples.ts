// What `--example name=value` does for rows: it picks the list that shows the value, and names that column.
import type { Element } from "domhandler";
import { ScrapaiError } from "../../core/errors.ts";
import { numberIn } from "../../core/numbers.ts";
import { descendants } from "../../html/tree.ts";
import { textOf } from "../../selectors/rows/columns/column.ts";
import type { Column } from "../../selectors/rows/columns/columns.ts";
import { companionsOf } from "../../selectors/rows/columns/companions.ts";
import { nameGiver } from "../../selectors/rows/columns/names.ts";
import type { FieldExample, SpiderBrief } from "../brief.ts";

/** Markup puts spaces where a reader sees none. */
const comparable = (text: string) => text.normalize("NFKC").replace(/\s+/g, "").toLowerCase();
const isNumeral = (text: string) => /^-?[\d.,]+$/.test(text);

/** An example may be the whole URL where the page has a relative one, or the other way round. */
function isSameAddress(written: string, example: string): boolean {
  const tail = written.replace(/^[./]+/, "");
  return tail !== "" && example.includes("/") && (example.endsWith(tail) || written.endsWith(example));
}

function shows(element: Element, { value }: FieldExample): boolean {
  if (comparable(textOf(element)).includes(comparable(value))) return true;
  const hasAddress = ({ attribs }: Element) => Object.values(attribs).some((written) => isSameAddress(written, value));
  return value.includes("/") && [element, ...descendants(element)].some(hasAddress);
}

/** Whether each example is in one of the rows. */
export function showsAll(rows: readonly Element[], examples: readonly FieldExample[]): boolean {
  const parts = [...rows, ...companionsOf(rows).flatMap(({ elements }) => elements.filter((one) => one !== undefined))];
  return examples.every((example) => parts.some((part) => shows(part, example)));
}

function hasExactly({ type, values }: Column, example: string): boolean {
  const isSame = (value: string) => {
    if (type === "url" || type === "image") return isSameAddress(value, example);
    const isAmount = (type === "number" || type === "price") && isNumeral(example);
    return comparable(value) === comparable(example) || (isAmount && numberIn(value) === numberIn(example));
  };
  return values.some(isSame);
}

const hasWithin = ({ type, values }: Column, example: string) =>
  type !== "url" && type !== "image" && values.some((value) => comparable(value).includes(comparable(example)));

/** The columns that are worth keeping, under the user's names. @throws ScrapaiError if no column has an example */
export function namedByExamples(
  columns: readonly Column[],
  brief: SpiderBrief,
): { columns: Column[]; warnings: string[] } {
  const names = new Map<Column, string>();
  const warnings: string[] = [];
  for (const { field, value } of brief.examples) {
    if ([...names.values()].includes(field)) continue;
    const open = columns.filter((column) => !names.has(column)).sort((a, b) => Number(a.isIdle) - Number(b.isIdle));
    const exact = open.find((column) => hasExactly(column, value));
    const column = exact ?? open.find((other) => hasWithin(other, value));
    if (!column)
      throw new ScrapaiError(
        "no_match",
        `${brief.url}: no column of its own holds "${value}". Give ${brief.optionNames.example} the whole text of one part of a row, or add ${field} to the spider file yourself.`,
      );
    if (!exact) warnings.push(`${field} holds more than "${value}". A regex processor can cut it down.`);
    names.set(column, field);
  }
  const giveName = nameGiver(names.values());
  const kept = columns.filter((column) => names.has(column) || !column.isIdle);
  return { columns: kept.map((column) => ({ ...column, name: names.get(column) ?? giveName(column.name) })), warnings };
}
