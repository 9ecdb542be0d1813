// How values go to the server and come back, so that they are the same as SQLite's.
import pg from "pg";

/** PostgreSQL's text cannot hold NUL. It is stored as this noncharacter and a zero, and the noncharacter itself doubled. */
const ESCAPE = "\uFDD0";

export function escaped(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(escaped);
  return typeof value === "string" ? value.replaceAll(ESCAPE, ESCAPE + ESCAPE).replaceAll("\0", `${ESCAPE}0`) : value;
}

const unescaped = (text: string) => text.replace(/\uFDD0([\uFDD00])/g, (_all, next) => (next === "0" ? "\0" : ESCAPE));

const { INT2, INT4, INT8, FLOAT4, FLOAT8, NUMERIC, BOOL, BYTEA } = pg.types.builtins;
const NUMBER_TYPES = [INT2, INT4, INT8, FLOAT4, FLOAT8, NUMERIC];

const asNumber = (text: string) => (Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER ? Number(text) : text);

/** Whatever SQLite has no type for stays text. */
function getTypeParser(typeId: number) {
  if (NUMBER_TYPES.includes(typeId)) return asNumber;
  return typeId === BOOL || typeId === BYTEA ? pg.types.getTypeParser(typeId) : unescaped;
}

export const types = { getTypeParser } as pg.CustomTypesConfig;
