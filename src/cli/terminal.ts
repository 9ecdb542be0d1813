// Everything that the commands print goes through here, so that a page's text cannot drive the terminal.
import { pipeline } from "node:stream/promises";
import { wellFormedJson } from "../app/index.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: control characters are what it removes
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

export function printable(text: string): string {
  return text.replace(/\r\n?/g, "\n").replace(CONTROLS, "");
}

/** On one line, cut to `maxChars` code points. */
export function oneLine(text: string, maxChars = Number.POSITIVE_INFINITY): string {
  const line = text.replace(/\s+/g, " ").trim();
  if (line.length <= maxChars) return line;
  const characters = Array.from(line.slice(0, maxChars * 2 + 1));
  return characters.length > maxChars ? `${characters.slice(0, maxChars).join("")}…` : line;
}

export function print(...lines: string[]): void {
  process.stdout.write(`${printable(lines.join("\n"))}\n`);
}

export function printAside(...lines: string[]): void {
  process.stderr.write(`${printable(lines.join("\n"))}\n`);
}

/** JSON escapes the ASCII controls itself; the others are escaped here, which changes no value. */
export function printJson(value: unknown): void {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  process.stdout.write(`${wellFormedJson(JSON.stringify(value, null, 2)).replace(CONTROLS, escaped)}\n`);
}

/** Prints a command's result in the form that was asked for. */
export function report<T>({ json }: { json?: boolean | undefined }, value: T, lines: (value: T) => string[]): void {
  if (json) printJson(value);
  else print(...lines(value));
}

/** An ISO time, to the minute. */
export function minuteOf(time: string | null): string {
  return (time ?? "").slice(0, "YYYY-MM-DDTHH:MM".length).replace("T", " ");
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Columns padded to their widest cell; those in `rightAligned` are for numbers. */
export function table(rows: string[][], rightAligned: (column: number) => boolean = () => false): string[] {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  const pad = (cell: string, column: number) =>
    rightAligned(column) ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0);
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}

/** Streams a file's content to standard output: as it is for a pipe, and without control characters for a terminal. */
export function printData(chunks: AsyncIterable<string | Uint8Array>): Promise<void> {
  async function* tamed() {
    for await (const chunk of chunks) yield printable(Buffer.from(chunk).toString());
  }
  return pipeline(process.stdout.isTTY ? tamed() : chunks, process.stdout, { end: false });
}
