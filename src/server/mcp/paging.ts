// Answers that go on: a long text by its offset, and a list by its cursor.
import { z } from "zod";
import { ConfigError } from "../../app/index.ts";
import { countThatFits, MAX_PART_BYTES, partOf } from "./sizes.ts";

const DEFAULT_ENTRIES = 20;
const MAX_ENTRIES = 100;

export const offsetInput = z.int().min(0).default(0).describe("The next_offset of the answer before.");

export const maxCharsInput = z
  .int()
  .min(1)
  .default(MAX_PART_BYTES)
  .describe(`At most this many characters. No answer has over ${MAX_PART_BYTES} bytes of text.`);

export const nextOffsetOutput = z.int().nullable().describe("Null when nothing is left.");
export const partOutputs = { offset: z.int(), next_offset: nextOffsetOutput, total_chars: z.int() };

/** An empty answer would pass for the end. @throws ConfigError */
export function checkOffset(offset: number, length: number): void {
  if (offset > length)
    throw new ConfigError({ key: "offset", problem: `${offset} is past the end, ${length}`, fix: "Start again at 0." });
}

/** `toolName` is the tool that gives the rest. */
export function textAt(whole: string, asked: { offset: number; max_chars?: number }, toolName: string) {
  checkOffset(asked.offset, whole.length);
  const { text, offset, nextOffset } = partOf(whole, asked.offset, asked.max_chars);
  const cut = `The text is cut at ${nextOffset} of ${whole.length} characters. For more, call ${toolName} with offset ${nextOffset}.`;
  const place = { offset, next_offset: nextOffset, total_chars: whole.length };
  return { text, place, notes: nextOffset === null ? [] : [cut] };
}

export const listInputs = {
  limit: z.int().min(1).max(MAX_ENTRIES).default(DEFAULT_ENTRIES).describe("At most this many."),
  cursor: z.string().optional().describe("The next_cursor of the answer before, with the same other arguments."),
};

export const nextCursorOutput = z.string().nullable().describe("Null when nothing is left.");

/** A page that is too large is read again with a lower limit, since only its use case can make its cursor. */
export async function pageThatFits<Page extends { data: unknown[]; next_cursor: string | null }>(
  limit: number,
  read: (limit: number) => Promise<Page>,
): Promise<Page & { notes: string[] }> {
  const page = await read(limit);
  const count = countThatFits(page.data);
  if (count < page.data.length) return pageThatFits(count, read);
  const cut = "The list is cut here. For more, call again with next_cursor as cursor.";
  return { ...page, notes: page.next_cursor === null ? [] : [cut] };
}
