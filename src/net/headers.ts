import type { Reply } from "./reply.ts";

/** No request may carry these, and a reply's cookie or ETag would bring them into the next one. */
const CONTROL_BYTES = /[^\t\x20-\x7e\x80-\xff]/g;

/** Reads Node's list of names and values. Of a header that is repeated, the last counts, but X-Robots-Tags and Links become lines. */
export function readHeaders(rawHeaders: string[]): { headers: Reply["headers"]; cookies: string[] } {
  const values = new Map<string, string>();
  const cookies: string[] = [];
  for (let at = 0; at < rawHeaders.length; at += 2) {
    const name = (rawHeaders[at] ?? "").toLowerCase();
    const written = rawHeaders[at + 1] ?? "";
    const value = written.replace(CONTROL_BYTES, " ");
    // Browsers, too, ignore a cookie with a control byte.
    if (name === "set-cookie" && value === written) cookies.push(value);
    // A robot's name in an X-Robots-Tag holds to the end of its own header, so a comma cannot join them.
    const earlier = name === "x-robots-tag" || name === "link" ? values.get(name) : undefined;
    values.set(name, earlier === undefined ? value : `${earlier}\n${value}`);
  }
  const headers = Object.fromEntries(values);
  // Node reads header bytes as Latin-1, while servers that leave a redirect unescaped mean UTF-8.
  headers.location &&= headers.location.replace(
    /[\x80-\xff]/g,
    (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  return { headers, cookies };
}
