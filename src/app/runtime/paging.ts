// Lists that are read a page at a time. A cursor says where the last page ended, so a page costs the same wherever it is.
import { z } from "zod";
import { ConfigError } from "../../core/errors.ts";

const DEFAULT_PAGE_SIZE = 50;
const MAX_PAGE_SIZE = 1000;

export const pagingInputs = {
  limit: z.int().min(1).max(MAX_PAGE_SIZE).default(DEFAULT_PAGE_SIZE).describe("At most this many."),
  cursor: z.string().optional().describe("The next_cursor of the page before."),
};

export const pagedSchema = <Entry extends z.ZodType>(entry: Entry) =>
  z.object({ data: z.array(entry), next_cursor: z.string().nullable().describe("Null on the last page.") });

export const cursorAt = (position: unknown) => Buffer.from(JSON.stringify(position)).toString("base64url");

/** The position that `cursorAt` was given, or undefined for the first page. @throws ConfigError */
export function positionOf<Position>(cursor: string | undefined, schema: z.ZodType<Position>): Position | undefined {
  if (!cursor) return undefined;
  try {
    return schema.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    throw new ConfigError({ key: "cursor", problem: "is not one of this list", fix: "Give a next_cursor unchanged." });
  }
}

/** `found` must have been read with `limit + 1`, which tells whether another page follows. */
export function firstPageOf<Entry>(found: readonly Entry[], limit: number, positionAfter: (last: Entry) => unknown) {
  const data = found.slice(0, limit);
  return { data, next_cursor: found.length > limit ? cursorAt(positionAfter(data.at(-1) as Entry)) : null };
}
