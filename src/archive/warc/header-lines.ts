// The lines of names and values that WARC and HTTP both begin with.

/** A header that has not ended by now is none. */
export const MAX_HEADER_BYTES = 256 * 1024;

/** The size of the header with its closing empty line, or nothing if that line is not there. Some writers leave out the CR. */
export function headerSizeIn(bytes: Buffer): number | undefined {
  const searched = bytes.subarray(0, MAX_HEADER_BYTES);
  for (let at = searched.indexOf("\n"); at >= 0; at = searched.indexOf("\n", at + 1)) {
    const next = searched[at + 1] === 0x0d ? at + 2 : at + 1;
    if (searched[next] === 0x0a) return next + 1;
  }
  return undefined;
}

/** The names and values after the first line. An indented line continues the one before it. */
export function fieldsIn(header: string): [name: string, value: string][] {
  const lines = header.replace(/\r?\n[ \t]+/g, " ").split("\n");
  return lines.slice(1).flatMap((line) => {
    const colon = line.indexOf(":");
    return colon > 0 ? [[line.slice(0, colon).trim().toLowerCase(), line.slice(colon + 1).trim()] as const] : [];
  }) as [string, string][];
}
