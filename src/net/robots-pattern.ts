// Compares the path of an Allow or Disallow line with a URL's, however either is percent-encoded (RFC 9309, 2.2.2).

/** These mean something else when they are escaped: `/a%2Fb` is not `/a/b`. */
const DELIMITERS = "/?&=;+";
/** An escaped delimiter is moved up by this much, beyond every octet. */
const ESCAPED = 0x100;
const ESCAPE_LENGTH = "%00".length;

/** One character for each octet that the text stands for. The text has one character for each of its bytes. */
function octetsOf(text: string): string {
  return text.replace(/%([\da-f]{2})/gi, (_escape, hex: string) => {
    const code = Number.parseInt(hex, 16);
    const octet = String.fromCharCode(code);
    return DELIMITERS.includes(octet) ? String.fromCharCode(ESCAPED + code) : octet;
  });
}

/** Within a query these delimit nothing, so `?to=https://a` is `?to=https%3A%2F%2Fa`. */
function withEscapedQuery(path: string): string {
  return path.replace(/(?<=\?).*/s, (query) => query.replace(/[/?]/g, encodeURIComponent));
}

/** `pieces` are what stands between a pattern's stars. Taking the earliest place for each never needs a step back. */
function hasPieces(path: string, pieces: string[], mustEnd: boolean): boolean {
  const first = pieces[0] ?? "";
  if (!path.startsWith(first)) return false;
  if (pieces.length === 1) return !mustEnd || path === first;
  let from = first.length;
  for (const piece of pieces.slice(1)) {
    const at = path.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return !mustEnd || path.endsWith(pieces.at(-1) ?? "");
}

/** A URL's path and query, ready to be compared with many patterns. */
export interface RobotsPath {
  written: string;
  octets: string;
}

export function robotsPath({ pathname, search }: URL): RobotsPath {
  const written = pathname + search;
  return { written, octets: octetsOf(withEscapedQuery(written)) };
}

export class RobotsPattern {
  /** The same for every spelling of the pattern. Of the patterns that match, the longest counts. */
  readonly length: number;
  readonly #written: string[];
  readonly #octets: string[];
  readonly #mustEnd: boolean;

  /** `text` has one character for each of its bytes. */
  constructor(text: string) {
    this.#mustEnd = text.endsWith("$");
    const path = this.#mustEnd ? text.slice(0, -1) : text;
    this.#written = path.split("*");
    this.#octets = withEscapedQuery(path).split("*").map(octetsOf);
    // The RFC measures a pattern in which all but ASCII is escaped.
    this.length = octetsOf(withEscapedQuery(text)).replace(/[^!-~]/g, "%".repeat(ESCAPE_LENGTH)).length;
  }

  /** A pattern such as `/*%` is about the spelling itself, so the path is also tried as it is written. */
  matches({ written, octets }: RobotsPath): boolean {
    return hasPieces(octets, this.#octets, this.#mustEnd) || hasPieces(written, this.#written, this.#mustEnd);
  }
}
