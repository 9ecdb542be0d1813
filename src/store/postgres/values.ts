// How values go to the server and come back, so that they are the same as SQLite's.
import pg from "pg";

/** PostgreSQL's text cannot hold NUL. It is stored as this noncharacter and a zero, and the noncharacter itself doubled. */
const ESCAPE = "\uFDD0";

export function escaped(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(escaped);
  return typeof value === "string" ? value.replaceAll(ESCAPE, ESCAPE + ESCAPE).replaceAll("\0", `${ESCAPE}0`) : value;
}

const unescaped = (text: string) => text.replace(/\uFDD0([\uFDD00])/g, (_all, next) => (next === "0" ? "\0" : ESCAPE));

const { INT2, INT4, INT8, FLOAT4, FLOAT8, NUMERIC, BOOL, BYTEA, TEXT } = pg.types.builtins;
const NUMBER_TYPES = [INT2, INT4, INT8, FLOAT4, FLOAT8, NUMERIC];

const asNumber = (text: string) => (Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER ? Number(text) : text);

/** Whatever SQLite has no type for stays text. */
function getTypeParser(typeId: number) {
  if (NUMBER_TYPES.includes(typeId)) return asNumber;
  return typeId === BOOL || typeId === BYTEA ? pg.types.getTypeParser(typeId) : unescaped;
}

export const types = { getTypeParser } as pg.CustomTypesConfig;

const INT_BYTES = 4;
const NULL_LENGTH = -1;

/** An array in the server's binary form: a header, and then each element after its length. */
function binaryArray(elementType: number, cells: unknown[]): Buffer {
  const elements = cells.map((cell) => {
    if (cell === null || cell === undefined) return null;
    return cell instanceof Uint8Array ? cell : (escaped(String(cell)) as string);
  });
  const dimensions = 1;
  const firstIndex = 1;
  const header = [dimensions, Number(elements.includes(null)), elementType, elements.length, firstIndex];
  const contentBytes = elements.reduce((sum, element) => sum + (element ? Buffer.byteLength(element) : 0), 0);
  const array = Buffer.allocUnsafe((header.length + elements.length) * INT_BYTES + contentBytes);
  let end = 0;
  for (const field of header) end = array.writeInt32BE(field, end);
  for (const element of elements) {
    const start = end + INT_BYTES;
    if (element instanceof Uint8Array) array.set(element, start);
    const length = typeof element === "string" ? array.write(element, start) : element?.length;
    array.writeInt32BE(length ?? NULL_LENGTH, end);
    end = start + (length ?? 0);
  }
  return array;
}

/** The value for a parameter of `type[]`. The driver would quote each text, and double bytes by writing them in hex. */
export function arrayOf(type: string, cells: unknown[]): unknown {
  if (type === "text") return binaryArray(TEXT, cells);
  return type === "bytea" ? binaryArray(BYTEA, cells) : cells;
}
