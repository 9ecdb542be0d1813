// The Link header of RFC 8288, as in `<https://example.com/?page=2>; rel="next", <…>; rel="last"`.

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const LINK = new RegExp(`<([^<>]*)>((?:${QUOTED}|[^<"])*)`, "g");
const PARAMETER = new RegExp(String.raw`;\s*([\w*-]+)\s*=\s*(${QUOTED}|[^\s;,]*)`, "g");

/** Only a link's first `rel` counts. */
function relationsIn(parameters: string): string[] {
  const [, , value = ""] = [...parameters.matchAll(PARAMETER)].find(([, name]) => name?.toLowerCase() === "rel") ?? [];
  return value.replace(/["']/g, "").toLowerCase().split(/\s+/);
}

/** The reference to the next page, as it is written. */
export function nextInLinkHeader(header: string | undefined): string | undefined {
  const links = [...(header ?? "").matchAll(LINK)];
  return links.find(([, , parameters = ""]) => relationsIn(parameters).includes("next"))?.[1];
}
