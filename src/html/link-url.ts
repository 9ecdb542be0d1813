// The first import gives the second its multi-byte encodings.
import "@exodus/bytes/encoding.js";
import { percentEncodeAfterEncoding } from "@exodus/bytes/whatwg.js";
import { webUrl } from "../core/urls.ts";

/** The URL Standard's "special-query percent-encode set", beside controls and all that is not ASCII. */
const ESCAPED_IN_QUERY = " \"#'<>";
/** Pages in these encodings have their queries sent as UTF-8. */
const SENT_AS_UTF8 = /^(?:utf-|replacement)/i;
const QUERY = /^([^?#]*\?)([^#]*)/;

/** Where a link leads, as in a browser: the path is sent as UTF-8, and the query in the encoding of the link's page. */
export function linkUrl(reference: string, base: string | null, encoding: string): URL | undefined {
  if (SENT_AS_UTF8.test(encoding) || !/\P{ASCII}/u.test(reference)) return webUrl(reference, base);
  // The URL parser drops these, which it could not do once they were escaped.
  const bare = withoutTrailingBlanks(reference).replace(/[\t\n\r]/g, "");
  const encode = (query: string) => percentEncodeAfterEncoding(encoding, query, ESCAPED_IN_QUERY);
  return webUrl(
    bare.replace(QUERY, (_whole, path: string, query: string) => path + encode(query)),
    base,
  );
}

/** Not `trimEnd`, which also takes a no-break space. */
function withoutTrailingBlanks(text: string): string {
  let end = text.length;
  while (end > 0 && text.charAt(end - 1) <= " ") end--;
  return text.slice(0, end);
}
