// The columns of a list, ready for a spider file. The way through:
//
// 1. `table-columns.ts` or `card-columns.ts` finds where each row has its values, and `companions.ts` the siblings
//    that have more of them.
// 2. `types.ts` and `names.ts` say what each column is, and `key.ts` which of them identify a row.
import type { Element } from "domhandler";
import { countOf, holdsForMost, shareOf } from "../../counting.ts";
import { childElements, nextElement } from "../measures.ts";
import { headersOver } from "../table-grid.ts";
import { cardColumnsOf } from "./card-columns.ts";
import { directiveOf, type FoundColumn, valuesOf } from "./column.ts";
import { companionsOf } from "./companions.ts";
import { holdersIn, labelAtStartOf } from "./holders.ts";
import { addressAttributesOf, imageAddressesOf, imageSelectorOf } from "./image-address.ts";
import { hasPassingQuery, type KeyCandidate } from "./key.ts";
import { type NamesInMarkup, nameGiver, nameOfHeading, nameOfTexts, namesInMarkup } from "./names.ts";
import { tableColumnsOf } from "./table-columns.ts";
import { type Typing, typingOf, type WrittenStep } from "./types.ts";
import { xpathOf } from "./xpath-of.ts";

export interface Column extends KeyCandidate {
  /** As a spider file has it. */
  directive: Record<string, unknown>;
  /** It only repeats another column, or says the same in every row, as "Add to cart" does. */
  isIdle: boolean;
  /** It is found by its place among its siblings, which an optional part may shift. */
  goesByPlace: boolean;
}

export interface ListColumns {
  columns: Column[];
  /** What the rows show and the columns do not give. */
  warnings: string[];
}

const MIN_ROWS_TO_CALL_CONSTANT = 3;
/** A text that fewer rows have is a badge, and says something by being there. */
const MIN_CONSTANT_SHARE = 0.55;
const LASTING_CONSTANT = /^(?:price|availability|badge|status)$/;
const LIST: Typing = { type: "list", processors: ["strip"] };
const FIRST_OF_SOURCE_SET: WrittenStep = { type: "regex", pattern: String.raw`^\s*(\S*[^\s,])` };
const WITHOUT_QUERY: WrittenStep = { type: "regex", pattern: "^([^?]*)" };

/** A table without headers is read by its cells too, unless they only lay out a card. */
function isReadByCells(rows: readonly Element[]): boolean {
  if (!rows.every(({ name }) => name === "tr")) return false;
  if (headersOver(rows[0]).length > 1) return true;
  const isPlain = (row: Element) =>
    childElements(row).every((cell) => !cell.attribs.class && holdersIn(cell).length <= 1);
  return holdsForMost(rows, (row) => childElements(row).length > 1 && isPlain(row));
}

/** A description is one text, unless it is made of named boxes. */
const isCard = (description: Element | undefined) =>
  description !== undefined && childElements(description).some(({ name, attribs }) => name === "div" && attribs.class);

function columnsOfCompanions(rows: readonly Element[]): FoundColumn[] {
  return companionsOf(rows).flatMap(({ xpath, elements }) => {
    if (rows[0]?.name === "dt" && !holdsForMost(elements, isCard))
      return [
        {
          selector: xpath,
          reading: "text",
          heading: "description",
          matches: elements.map((one) => (one ? [one] : [])),
        },
      ];
    const columns = cardColumnsOf(elements);
    const isHeading = xpath.includes("preceding");
    for (const column of columns) {
      column.selector = xpathOf(column.selector, xpath);
      if (column.role === "title" && !isHeading) column.role = undefined;
    }
    return columns;
  });
}

function foundColumnsOf(rows: readonly Element[]): { columns: FoundColumn[]; unreadable: string[]; isTable: boolean } {
  if (isReadByCells(rows)) return { ...tableColumnsOf(rows), isTable: true };
  const own = cardColumnsOf(rows);
  const further = columnsOfCompanions(rows);
  const hasHeadingAbove = further.some(({ role }) => role === "title");
  if (hasHeadingAbove) for (const column of own) if (column.role === "title") column.role = undefined;
  return { columns: hasHeadingAbove ? [...further, ...own] : [...own, ...further], unreadable: [], isTable: false };
}

const withSteps = (directive: object, processors: WrittenStep[]) => ({
  ...directive,
  ...(processors.length > 0 && { processors }),
});

type Described = Omit<Column, "isIdle" | "goesByPlace">;

function describeImage(column: FoundColumn): Described {
  const hasSourceSets = addressAttributesOf(column).some((name) => name.endsWith("srcset"));
  const directive = withSteps(imageSelectorOf(column), [
    ...(hasSourceSets ? [FIRST_OF_SOURCE_SET] : []),
    "absolute_url",
  ]);
  return {
    name: nameOfHeading(column.heading ?? "") || "image",
    type: "image",
    values: imageAddressesOf(column),
    directive,
  };
}

/** A query that says where the link stood is cut off, if the rest tells as many links apart. */
function describeLink(column: FoundColumn): Described {
  const written = valuesOf(column);
  const bare = written.map((href) => href.replace(/\?.*/s, ""));
  const dropsQuery = written.some(hasPassingQuery) && new Set(bare).size === new Set(written).size;
  const directive = withSteps(directiveOf(column), [...(dropsQuery ? [WITHOUT_QUERY] : []), "absolute_url"]);
  return { name: "url", type: "url", values: dropsQuery ? bare : written, directive };
}

/** The label with which all the values begin, as in `Length: 5 miles`, and the values without it. */
function withoutLabel(values: string[]): { label?: string; values: string[]; processors: WrittenStep[] } {
  const filled = values.filter(Boolean);
  const [label, ...others] = new Set(filled.map(labelAtStartOf));
  if (label === undefined || others.length > 0 || filled.length < 2) return { values, processors: [] };
  const processors = [{ type: "regex", pattern: String.raw`(?s)^${label.replaceAll(".", "\\.")}\s?[:：]\s*(.*)` }];
  return { label, values: values.map((value) => value.replace(/^[^:：]*[:：]\s*/, "")), processors };
}

/** What the columns of one list share. */
interface ListFacts {
  rows: readonly Element[];
  isTable: boolean;
  language: string | undefined;
}

function nameOfValues({ type, unit }: Typing, values: readonly string[], inMarkup: NamesInMarkup): string {
  if (type === "date" || type === "price") return type;
  return nameOfHeading(unit ?? "") || inMarkup.other || (type === "number" ? type : nameOfTexts(values));
}

function describeText(column: FoundColumn, { rows, isTable, language }: ListFacts): Described {
  const { role, reading, matches } = column;
  const written = { label: undefined, values: valuesOf(column), processors: [] };
  const mayHaveLabel = !isTable && role !== "title" && reading !== "texts";
  const { label, values, processors } = mayHaveLabel ? withoutLabel(written.values) : written;
  const index = matches.findIndex(({ length }) => length > 0);
  const holder = matches[index]?.[0];
  const inMarkup = holder && !isTable ? namesInMarkup(holder, rows[index]) : {};
  const stated = role ?? (nameOfHeading(column.heading ?? label ?? "") || inMarkup.known);
  const typing =
    reading === "texts" ? LIST : typingOf(role === "title" ? [] : values, stated ?? inMarkup.other ?? "", language);
  const directive = withSteps(directiveOf(column), [...processors, ...typing.processors]);
  return { name: stated ?? nameOfValues(typing, values, inMarkup), type: typing.type, values, directive };
}

function describe(column: FoundColumn, list: ListFacts): Described {
  if (column.role === "image") return describeImage(column);
  return column.role === "link" ? describeLink(column) : describeText(column, list);
}

/** The link that is the row's own: a card's main link, or the first of a table's that every row has, each another. */
function ownLinkAmong(found: readonly FoundColumn[], isTable: boolean): FoundColumn | undefined {
  const links = found.filter(({ role }) => role === "link");
  if (!isTable) return links.find(({ linkOf }) => !linkOf);
  const isOwn = (link: FoundColumn) =>
    !valuesOf(link).includes("") && new Set(valuesOf(link)).size === link.matches.length;
  const staysOnSite = (link: FoundColumn) => holdsForMost(valuesOf(link), (href) => !/^(?:\w+:|\/\/)/.test(href));
  return links.filter(isOwn).find(staysOnSite) ?? links.find(isOwn);
}

function isIdleInCard({ name, values }: Described, earlier: readonly Described[]): boolean {
  const filled = values.filter(Boolean);
  const isConstant =
    new Set(filled).size === 1 &&
    filled.length >= MIN_ROWS_TO_CALL_CONSTANT &&
    shareOf(values, Boolean) >= MIN_CONSTANT_SHARE;
  const repeats = (other: Described) => values.every((value, row) => value === "" || value === other.values[row]);
  return (isConstant && !LASTING_CONSTANT.test(name)) || earlier.some(repeats);
}

function lossesOf(rows: readonly Element[], unreadable: readonly string[]): string[] {
  const hasSecondDescription = (row: Element) => {
    const description = row.name === "dt" ? nextElement(row) : undefined;
    return description?.name === "dd" && nextElement(description)?.name === "dd";
  };
  const cut = countOf(rows, hasSecondDescription);
  return [
    ...(unreadable.length > 0
      ? [`Left out, since merged cells put them in no fixed place: ${unreadable.join(", ")}.`]
      : []),
    ...(cut > 0
      ? [`Only a term's first description is read, and there are more in ${cut} of ${rows.length} rows.`]
      : []),
  ];
}

/** `rows` may be those of several pages. `language` is what the pages declare. */
export function columnsOf(rows: readonly Element[], language: string | undefined): ListColumns {
  const { columns: found, unreadable, isTable } = foundColumnsOf(rows);
  const ownLink = ownLinkAmong(found, isTable);
  // Only a link may be called `url`, since that field becomes the item's address.
  const giveName = nameGiver(["url"]);
  const columns = new Map<FoundColumn | undefined, Column>();
  for (const column of found) {
    const described = describe(column, { rows, isTable, language });
    const linkText = columns.get(column.linkOf);
    const isIdle =
      !isTable && column !== ownLink && (linkText?.isIdle || isIdleInCard(described, [...columns.values()]));
    const wish = linkText ? `${linkText.name}_url` : described.name.replace(/^url$/, "link");
    const name = isIdle || column === ownLink ? wish : giveName(wish);
    const goesByPlace = !isTable && /:nth-|preceding-sibling::\w+\)/.test(column.selector);
    columns.set(column, { ...described, name: column === ownLink ? "url" : name, isIdle, goesByPlace });
  }
  return { columns: [...columns.values()], warnings: lossesOf(rows, unreadable) };
}
