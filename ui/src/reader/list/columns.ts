// Which fields a long table shows, and how wide. Widths that followed the rows on the screen would jump while it scrolls.
import { type Fields, isBlank, valueAsText } from "../fields.ts";

/** More do not fit side by side, and a long table's own scroll bar would be far out of sight. */
export const MAX_COLUMNS = 8;
const MIN_CHARS = 8;
const MAX_CHARS = 48;
/** A cell's padding, in characters. */
const PADDING_CHARS = 4;

/** A field that is always empty gives way to one that is not. */
export function usualColumns(names: string[], sample: Fields[]): string[] {
  const isFilled = (name: string) => sample.some((row) => !isBlank(row[name]));
  const byUse = [...names.filter(isFilled), ...names.filter((name) => !isFilled(name))].slice(0, MAX_COLUMNS);
  return names.filter((name) => byUse.includes(name));
}

function charsOf(name: string, sample: Fields[]): number {
  const lengths = sample.map((row) => valueAsText(row[name]).length).sort((a, b) => a - b);
  const ofMost = lengths[Math.floor(lengths.length * 0.9)] ?? 0;
  return Math.min(Math.max(ofMost, name.length, MIN_CHARS), MAX_CHARS) + PADDING_CHARS;
}

export function layoutOf(names: string[], sample: Fields[]) {
  const chars = names.map((name) => charsOf(name, sample));
  const total = chars.reduce((sum, one) => sum + one, 0);
  return names.map((name, at) => ({ name, width: `${(100 * (chars[at] ?? 0)) / total}%` }));
}
