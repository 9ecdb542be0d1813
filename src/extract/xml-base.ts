// Applies `xml:base` (XML Base, and RFC 4287 section 2) to a feed's links. The feed's parser keeps it for only some elements.
import { escapeUTF8 } from "entities/escape";
import { Parser } from "htmlparser2";
import { webUrl } from "../core/urls.ts";

const LINK = /^(?:[\w.-]+:)?link$/;

/** The feed with each `<link href>` made absolute. An `xml:base` may itself be relative, to an outer one or to the feed's URL. */
export function withBasesApplied(xml: string, feedUrl: string | undefined): string {
  if (!xml.startsWith("<") || !xml.includes("xml:base")) return xml;
  const bases = [feedUrl];
  const pieces: string[] = [];
  let copiedTo = 0;
  let href: { value: string; start: number; end: number } | undefined;
  const parser: Parser = new Parser(
    {
      onopentagname() {
        href = undefined;
      },
      onattribute(name, value) {
        if (name === "href") href = { value, start: parser.startIndex, end: parser.endIndex };
      },
      onopentag(name, attributes) {
        const outer = bases.at(-1);
        const own = attributes["xml:base"];
        const base = own === undefined ? outer : (webUrl(own, outer)?.href ?? outer);
        bases.push(base);
        const url = href && LINK.test(name) ? webUrl(href.value, base) : undefined;
        if (!href || !url) return;
        pieces.push(xml.slice(copiedTo, href.start), `href="${escapeUTF8(url.href)}"`);
        copiedTo = href.end;
      },
      onclosetag() {
        bases.pop();
      },
    },
    { xmlMode: true },
  );
  parser.end(xml);
  return pieces.join("") + xml.slice(copiedTo);
}
