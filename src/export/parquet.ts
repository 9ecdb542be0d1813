import type { Json, JsonObject } from "../core/article.ts";
import { ScrapaiError } from "../core/errors.ts";
import type { GroupEncoder } from "./parquet-group.ts";
import { inColumnOrder, type RowSource } from "./rows.ts";

/** A row group is held in memory while it is written, so it ends at about this size. */
const GROUP_CHARS = 4_000_000;
/** What any cell counts for in that size, beside its text. */
const CHARS_PER_CELL = 16;

type ColumnType = "BOOLEAN" | "INT64" | "DOUBLE" | "STRING" | "JSON";

interface ParquetColumn {
  name: string;
  type: ColumnType;
}

function typeOf(value: Json): ColumnType | undefined {
  if (value === null) return undefined;
  if (typeof value === "number") return Number.isSafeInteger(value) ? "INT64" : "DOUBLE";
  if (typeof value === "boolean") return "BOOLEAN";
  return typeof value === "string" ? "STRING" : "JSON";
}

/** The narrowest type that holds both. Values of different kinds become text. */
function widest(first: ColumnType | undefined, second: ColumnType | undefined): ColumnType | undefined {
  if (first === undefined || second === undefined || first === second) return first ?? second;
  return [first, second].every((type) => type === "INT64" || type === "DOUBLE") ? "DOUBLE" : "STRING";
}

function cellOf(row: JsonObject, { name, type }: ParquetColumn): Json | bigint {
  const value = Object.hasOwn(row, name) ? (row[name] ?? null) : null;
  if (value === null) return null;
  if (widest(type, typeOf(value)) !== type)
    throw new ScrapaiError("items_changed", `a crawl changed the type of "${name}" during the export. Export again.`);
  if (type === "INT64") return BigInt(value as number);
  return type === "STRING" && typeof value !== "string" ? JSON.stringify(value) : value;
}

function charsOf(value: Json): number {
  if (typeof value === "string") return value.length;
  return typeof value === "object" && value !== null ? JSON.stringify(value).length : 0;
}

/** A column that is always null is text. */
async function columnsOf(
  rows: AsyncIterable<JsonObject>,
  fields: readonly string[] | undefined,
): Promise<ParquetColumn[]> {
  const types = new Map<string, ColumnType | undefined>();
  for await (const row of rows)
    for (const [name, value] of Object.entries(row)) types.set(name, widest(types.get(name), typeOf(value)));
  return inColumnOrder(types.keys(), fields).map((name) => ({ name, type: types.get(name) ?? "STRING" }));
}

async function* rowGroupsOf(rows: AsyncIterable<JsonObject>): AsyncGenerator<JsonObject[]> {
  let group: JsonObject[] = [];
  let chars = 0;
  for await (const row of rows) {
    group.push(row);
    for (const value of Object.values(row)) chars += CHARS_PER_CELL + charsOf(value);
    if (chars < GROUP_CHARS) continue;
    yield group;
    group = [];
    chars = 0;
  }
  if (group.length > 0) yield group;
}

/** Reads the rows twice: for the columns' types, and to write them. */
export async function* parquet(
  rows: RowSource,
  fields?: readonly string[],
  encodeElsewhere?: GroupEncoder,
): AsyncGenerator<Uint8Array> {
  const { schemaFromColumnData } = await import("hyparquet-writer");
  const { beginParquet, encodeGroup } = await import("./parquet-group.ts");
  const encode = encodeElsewhere ?? encodeGroup;
  const types = await columnsOf(rows(), fields);
  const schema = schemaFromColumnData({ columnData: types.map((column) => ({ ...column, data: [], nullable: true })) });
  const { file, writer, takeBytes } = beginParquet(schema);
  yield takeBytes();
  for await (const group of rowGroupsOf(rows())) {
    const columns = types.map((column) => ({ name: column.name, data: group.map((row) => cellOf(row, column)) }));
    const { bytes, description } = await encode({ schema, columns, offset: writer.offset });
    writer.offset += bytes.length;
    file.row_groups.push(description);
    file.num_rows += description.num_rows;
    yield bytes;
  }
  await file.finish();
  yield takeBytes();
}
