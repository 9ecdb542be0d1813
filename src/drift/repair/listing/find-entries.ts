// Finds the stored rows in today's JSON, and the path that leads to them.
import type { Json } from "../../../core/article.ts";
import { JsonPath } from "../../../core/json-path.ts";
import { jsonRootsOf, rowsAt } from "../../../extract/fields/evaluate.ts";
import { jsonOf } from "../../../spider/callbacks.ts";
import type { Directives } from "../../../spider/directives.ts";
import type { JsonSource } from "../../../spider/json-source.ts";
import { isRecord } from "../../../spider/values.ts";
import { type ComparedRow, pairByValues } from "../../rows/pairing.ts";
import { atPath, pathsIn } from "../json-paths.ts";
import {
  type FoundRow,
  finishOf,
  type ListingPage,
  MIN_COVERED_SHARE,
  type RowSearch,
  readField,
} from "./found-rows.ts";

/** The stored rows among the source's entries. Any value of an entry may be that of any field. */
function foundAt(pages: readonly ListingPage[], json: JsonSource, extract: Directives, rows: readonly ComparedRow[]) {
  const ofRow = Object.entries(extract).flatMap(([name, directive]) =>
    directive.kind === "value" && jsonOf(directive)?.from === "scope" ? { name, directive } : [],
  );
  const entries = pages.flatMap(({ page, root }) => rowsAt(page, root, { json }).map((row) => ({ page, root: row })));
  const paths = pathsIn(entries.flatMap(({ root }) => ("json" in root ? [root.json] : [])));
  // The fields that take a value as it is need one reading between them.
  const isPlain = ({ name, directive }: (typeof ofRow)[number]) =>
    directive.processors.length === 0 && directive.gives === "first" && !finishOf(name);
  const distinct = ofRow.filter((field) => !isPlain(field) || field === ofRow.find(isPlain));
  const readers = distinct.flatMap(({ name, directive }) =>
    paths.map((path) => ({ name, at: atPath(directive, path) })),
  );
  const fresh = entries.map((entry) => {
    const values = readers.map(({ name, at }, index) => [index, readField(entry, name, at) ?? null]);
    return { key: "", fields: Object.fromEntries(values), entry };
  });
  return pairByValues(rows, fresh).map(({ stored, fresh: { entry } }): FoundRow => ({ ...entry, stored }));
}

export function findEntries(
  pages: readonly ListingPage[],
  present: JsonSource,
  extract: Directives,
  rows: readonly ComparedRow[],
): RowSearch {
  const asItIs = { found: foundAt(pages, present, extract, rows), source: undefined };
  // A record's fields are scrapai's own, and do not move.
  if (present.from === "record" || asItIs.found.length >= rows.length * MIN_COVERED_SHARE) return asItIs;
  const roots = pages.flatMap(({ page, root }) => jsonRootsOf(page, root, present));
  const isList = (value: Json) => Array.isArray(value) && value.some(isRecord);
  const others = [...(roots.some(isList) ? ["$"] : []), ...pathsIn(roots, isList)].map((source) => ({
    found: foundAt(pages, { ...present, path: new JsonPath(source) }, extract, rows),
    source,
  }));
  const [best] = others.sort((one, other) => other.found.length - one.found.length);
  return best && asItIs.found.length < best.found.length * MIN_COVERED_SHARE ? best : asItIs;
}
