// Tells which stored row a fresh row is: by its key, or by its values where the keys have changed.
import type { Json, JsonObject } from "../../core/article.ts";
import { fieldsOf, type ItemValues, isBlank, type RowItem } from "../../core/item.ts";
import { countOf, tally } from "../../selectors/counting.ts";
import { squeezed, withoutMarkup } from "../../selectors/likeness.ts";

export interface ComparedRow {
  key: string;
  fields: JsonObject;
}

/** With the item that its fields are from. */
export type ComparedItem = ComparedRow & { item: ItemValues };

export interface RowPair<Stored = ComparedRow, Fresh = ComparedRow> {
  stored: Stored;
  fresh: Fresh;
}

/** Such as a rank or a count, which another row may well have tomorrow. */
const BARE_NUMBER = /^\W*\d+(?:[.,]\d+)?\W*$/;

export const isBareNumber = (value: Json) => BARE_NUMBER.test(printOf(value));

/** A row without an address of its own has its page's, which is no value of the row. */
export function fieldsOfRow(item: ItemValues, pageUrl: string): JsonObject {
  return { url: item.url === pageUrl ? null : item.url, ...fieldsOf(item) };
}

export function comparedRow({ key, item }: Pick<RowItem, "key" | "item">, pageUrl: string): ComparedItem {
  return { key, item, fields: fieldsOfRow(item, pageUrl) };
}

/** The same for two values that differ only in markup, in white space, or as a number and its digits do. */
export function printOf(value: Json | undefined): string {
  if (isBlank(value)) return "";
  return squeezed(typeof value === "string" ? withoutMarkup(value) : JSON.stringify(value));
}

export const printsOf = ({ fields }: ComparedRow) => new Set(Object.values(fields).map(printOf).filter(Boolean));

/** The values that only one of the rows has, each with that row. */
function ownersOfValues<Row extends ComparedRow>(rows: readonly Row[]): Map<string, Row> {
  const entries = rows.flatMap((row) => Array.from(printsOf(row), (print) => [print, row] as const));
  const counts = tally(entries.map(([print]) => print));
  return new Map(entries.filter(([print]) => counts.get(print) === 1));
}

/** For each row, the values that could tell it from any other, such as its name or its link. */
export function tellingValues<Row extends ComparedRow>(rows: readonly Row[]): (row: Row) => Json[] {
  const owners = ownersOfValues(rows);
  const tells = (print: string) => owners.has(print) && !BARE_NUMBER.test(print);
  return ({ fields }) => Object.values(fields).filter((value) => tells(printOf(value)));
}

/** `telling` are the shared values that no other row has. */
function areOneRow({ stored, fresh }: RowPair, telling: string[]): boolean {
  const storedPrints = [...printsOf(stored)];
  const freshPrints = printsOf(fresh);
  const shared = countOf(storedPrints, (print) => freshPrints.has(print));
  if (shared === storedPrints.length) return true;
  const isMoreThanChance = telling.length > 1 || telling.some((print) => !BARE_NUMBER.test(print));
  return isMoreThanChance && shared * 2 >= Math.min(storedPrints.length, freshPrints.size);
}

/** Rows that are told apart only by a combination of values, such as a day and a town, are paired by all of them. */
function pairByAllValues<Stored extends ComparedRow, Fresh extends ComparedRow>(
  storedRows: readonly Stored[],
  freshRows: readonly Fresh[],
): RowPair<Stored, Fresh>[] {
  const namesIn = (rows: readonly ComparedRow[]) =>
    new Set(rows.flatMap(({ fields }) => Object.keys(fields).filter((name) => !isBlank(fields[name]))));
  const freshNames = namesIn(freshRows);
  const names = [...namesIn(storedRows)].filter((name) => freshNames.has(name));
  const asOneValue = <Row extends ComparedRow>(row: Row) => {
    const all = names.map((name) => printOf(row.fields[name]));
    return { key: row.key, fields: { all }, row };
  };
  const freshOwners = ownersOfValues(freshRows.map(asOneValue));
  return [...ownersOfValues(storedRows.map(asOneValue))].flatMap(([print, stored]) => {
    const fresh = freshOwners.get(print);
    return fresh ? { stored: stored.row, fresh: fresh.row } : [];
  });
}

/** It does not matter which field has a value, since columns may have moved. No row is in two pairs. */
function pairByOwnValues<Stored extends ComparedRow, Fresh extends ComparedRow>(
  storedRows: readonly Stored[],
  freshRows: readonly Fresh[],
): RowPair<Stored, Fresh>[] {
  const storedOwners = ownersOfValues(storedRows);
  const freshOwners = ownersOfValues(freshRows);
  const pairs = storedRows.flatMap((stored) => {
    const own = [...printsOf(stored)].filter((print) => storedOwners.has(print));
    const partners = new Set(own.flatMap((print) => freshOwners.get(print) ?? []));
    const tellingFor = (fresh: Fresh) => own.filter((print) => freshOwners.get(print) === fresh);
    const [fresh, rival] = [...partners].filter((one) => areOneRow({ stored, fresh: one }, tellingFor(one)));
    return fresh && !rival ? { stored, fresh } : [];
  });
  const claims = tally(pairs.map(({ fresh }) => fresh));
  return pairs.filter(({ fresh }) => claims.get(fresh) === 1);
}

/** The rows of both sides that are in none of the pairs. */
export function unpaired<Stored, Fresh>(
  storedRows: readonly Stored[],
  freshRows: readonly Fresh[],
  pairs: readonly RowPair<Stored, Fresh>[],
): { stored: Stored[]; fresh: Fresh[] } {
  const paired = new Set(pairs.flatMap(({ stored, fresh }) => [stored, fresh]));
  return { stored: storedRows.filter((row) => !paired.has(row)), fresh: freshRows.filter((row) => !paired.has(row)) };
}

export function pairByValues<Stored extends ComparedRow, Fresh extends ComparedRow>(
  storedRows: readonly Stored[],
  freshRows: readonly Fresh[],
): RowPair<Stored, Fresh>[] {
  const alike = pairByAllValues(storedRows, freshRows);
  const rest = unpaired(storedRows, freshRows, alike);
  return [...alike, ...pairByOwnValues(rest.stored, rest.fresh)];
}

export function pairByKeys<Stored extends ComparedRow, Fresh extends ComparedRow>(
  storedRows: readonly Stored[],
  freshRows: readonly Fresh[],
): RowPair<Stored, Fresh>[] {
  const freshByKey = new Map(freshRows.map((row) => [row.key, row]));
  return storedRows.flatMap((stored) => {
    const fresh = freshByKey.get(stored.key);
    return fresh ? { stored, fresh } : [];
  });
}

/** By their keys, and the rest by their values. */
export function pairRows<Stored extends ComparedRow, Fresh extends ComparedRow>(
  storedRows: readonly Stored[],
  freshRows: readonly Fresh[],
): RowPair<Stored, Fresh>[] {
  const byKeys = pairByKeys(storedRows, freshRows);
  const rest = unpaired(storedRows, freshRows, byKeys);
  return [...byKeys, ...pairByValues(rest.stored, rest.fresh)];
}

/** The first row of each key. */
export function oneOfEachKey<Row extends { key: string }>(rows: readonly Row[]): Row[] {
  const firstByKey = new Map(rows.toReversed().map((row) => [row.key, row]));
  return rows.filter((row) => firstByKey.get(row.key) === row);
}
