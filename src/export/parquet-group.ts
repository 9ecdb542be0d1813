// Encodes one row group of a Parquet file. It takes and gives plain data, so that a server can run it in a thread.
import { ByteWriter, ParquetWriter } from "hyparquet-writer";
import type { Json } from "../core/article.ts";

export interface GroupToEncode {
  schema: ParquetWriter["schema"];
  columns: { name: string; data: (Json | bigint)[] }[];
  /** Where in the file the group begins. */
  offset: number;
}

export interface EncodedGroup {
  bytes: Uint8Array;
  /** For the file's footer. */
  description: ParquetWriter["row_groups"][number];
}

export type GroupEncoder = (group: GroupToEncode) => Promise<EncodedGroup>;

/** `takeBytes` gives what has been written since it was last called. */
export function beginParquet(schema: ParquetWriter["schema"]) {
  const writer = new ByteWriter();
  // Statistics and page indexes are off, since they would stay in memory until the file ends.
  const file = new ParquetWriter({ writer, schema, statistics: false });
  function takeBytes(): Uint8Array {
    const written = new Uint8Array(writer.getBuffer());
    writer.index = 0;
    return written;
  }
  return { file, writer, takeBytes };
}

export const encodeGroup: GroupEncoder = async ({ schema, columns, offset }) => {
  const { file, writer, takeBytes } = beginParquet(schema);
  // The file's header is not part of the group.
  takeBytes();
  writer.offset = offset;
  const columnData = columns.map((column) => ({ ...column, offsetIndex: false }));
  await file.write({ columnData, rowGroupSize: columns[0]?.data.length ?? 0 });
  return { bytes: takeBytes(), description: file.row_groups[0] as EncodedGroup["description"] };
};
