import type { Json, JsonObject } from "../core/article.ts";
import { ScrapaiError } from "../core/errors.ts";
import { inColumnOrder, type RowSource } from "./rows.ts";

/** A row group is held in memory while it is written. */
const GROUP_CHARS = 4_000_000;
const CHARS_PER_CELL = 16;

type ColumnType = "BOOLEAN" | "INT64" | "DOUBLE" | "STRING" | "JSON";

function typeOf(value: Json): ColumnType | undefined {
  if (value === null) return undefined;
  if (typeof value === "number") return Number.isSafeInteger(value) ? "INT64" : "DOUBLE";
  return typeof value === "boolean" ? "BOOLEAN" : typeof value === "string" ? "STRING" : "JSON";
}

/** The narrowest type that holds both. Values of different kinds become text. */
function widest(first: ColumnType | undefined, second: ColumnType | undefined): ColumnType | undefined {
  if (first === undefined || second === undefined || first === second) return first ?? second;
  return [first, second].every((type) => type === "INT64" || type === "DOUBLE") ? "DOUBLE" : "STRING";
}

function cellOf(row: JsonObject, name: string, type: ColumnType): Json | bigint {
  const value = Object.hasOwn(row, name) ? (row[name] ?? null) : null;
  if (value === null) return null;
  if (widest(type, typeOf(value)) !== type)
    throw new ScrapaiError("items_changed", `a crawl changed the type of "${name}" during the export. Export again.`);
  if (type === "INT64") return BigInt(value as number);
  return type === "STRING" && typeof value !== "string" ? JSON.stringify(value) : value;
}

function sizeOf(value: Json): number {
  return (
    CHARS_PER_CELL +
    (typeof value === "string" ? value.length : typeof value === "object" && value ? JSON.stringify(value).length : 0)
  );
}

/** Reads the rows twice: for the columns' types, and to write them. */
export async function* parquet(rows: RowSource): AsyncGenerator<Uint8Array> {
  const { ByteWriter, ParquetWriter, schemaFromColumnData } = await import("hyparquet-writer");
  const types = new Map<string, ColumnType | undefined>();
  for await (const row of rows())
    for (const [name, value] of Object.entries(row)) types.set(name, widest(types.get(name), typeOf(value)));
  const columns = inColumnOrder(types.keys()).map((name) => ({ name, type: types.get(name) ?? "STRING" }));
  const bytes = new ByteWriter();
  const schema = schemaFromColumnData({
    columnData: columns.map((column) => ({ ...column, data: [], nullable: true })),
  });
  // Statistics and page indexes stay in memory until the file ends.
  const file = new ParquetWriter({ writer: bytes, schema, statistics: false });
  const drained = () => {
    const written = new Uint8Array(bytes.getBuffer());
    bytes.index = 0;
    return written;
  };
  let [group, chars] = [[] as JsonObject[], 0];
  const writeGroup = async () => {
    const columnData = columns.map(({ name, type }) => ({
      name,
      data: group.map((row) => cellOf(row, name, type)),
      offsetIndex: false,
    }));
    if (group.length > 0) await file.write({ columnData, rowGroupSize: group.length });
    [group, chars] = [[], 0];
  };
  for await (const row of rows()) {
    group.push(row);
    chars += Object.values(row).reduce((sum: number, value) => sum + sizeOf(value), 0);
    if (chars < GROUP_CHARS) continue;
    await writeGroup();
    yield drained();
  }
  await writeGroup();
  await file.finish();
  yield drained();
}
