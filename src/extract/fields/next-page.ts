// The request that a callback's `next` makes of a page.
import type { Json } from "../../core/article.ts";
import { withoutFragment } from "../../core/urls.ts";
import { startOf } from "../../core/well-formed.ts";
import { linkUrl } from "../../html/link-url.ts";
import { type Match, matchText } from "../../html/match.ts";
import type { Page } from "../../html/page.ts";
import { closest, findFirst } from "../../html/tree.ts";
import { nextInLinkHeader } from "../../net/link-header.ts";
import type { ValueDirective } from "../../spider/directives.ts";
import type { CountedNext, Next } from "../../spider/next.ts";
import { hasRelation } from "../metadata/markup/meta-tags.ts";
import { rootOf } from "./callback.ts";
import { rawValue } from "./evaluate.ts";
import { process } from "./processors.ts";

/** With a `form`, it is a POST. */
export interface PageRequest {
  url: string;
  form?: string | undefined;
}

export interface PagingInput {
  /** With all its elements, since `REMOVE_SELECTORS` may take the pager out. */
  page: Page;
  json?: Json | undefined;
  linkHeader?: string | undefined;
  /** What was asked for, before any redirect. */
  request: PageRequest;
  rowCount: number;
}

/** With neither, the page is the last. `problem` follows the key `next` in a sentence. */
export interface NextPage {
  request?: PageRequest;
  problem?: string;
}

const MAX_QUOTED_CHARS = 80;
const quoted = (value: Json) => startOf(JSON.stringify(value), MAX_QUOTED_CHARS);

const queryOf = (url: string) => new URL(url).search.slice(1);

/** A POST's parameter is in its form, unless only its URL has it. */
function isInForm({ url, form }: PageRequest, name: string): boolean {
  return form !== undefined && (new URLSearchParams(form).has(name) || !new URL(url).searchParams.has(name));
}

/** The other parameters stay as they are written: URLSearchParams would spoil bytes that are not UTF-8. */
function withValue(query: string, name: string, value: string): string {
  const pairs = query.split("&").filter((pair) => pair !== "");
  const place = pairs.findIndex((pair) => new URLSearchParams(pair).has(name));
  const pair = String(new URLSearchParams([[name, value]]));
  return (place < 0 ? [...pairs, pair] : pairs.with(place, pair)).join("&");
}

function withParameter(request: PageRequest, name: string, value: string | number): PageRequest {
  if (isInForm(request, name)) return { ...request, form: withValue(request.form ?? "", name, String(value)) };
  const url = new URL(request.url);
  url.search = withValue(queryOf(request.url), name, String(value));
  return { ...request, url: url.href };
}

function countedPage(next: CountedNext, { request, rowCount }: PagingInput): NextPage {
  if (rowCount === 0) return {};
  const { parameter } = next;
  const query = isInForm(request, parameter) ? request.form : queryOf(request.url);
  const first = next.by === "page" ? next.firstPage : 0;
  const written = new URLSearchParams(query).get(parameter) || String(first);
  if (!/^\d{1,15}$/.test(written)) return { problem: `cannot count on from ${parameter}=${quoted(written)}` };
  const step = next.by === "page" ? 1 : (next.step ?? rowCount);
  return { request: withParameter(request, parameter, Number(written) + step) };
}

/** An element stands for its own link, or for one within or around it. */
function linkOf(match: Match): string | null {
  if (typeof match === "string") return match;
  const hasLink = ({ attribs }: typeof match) => attribs.href !== undefined;
  return (closest(match, hasLink) ?? findFirst(match, hasLink))?.attribs.href ?? null;
}

const cursorOf = (match: Match) => (typeof match === "string" ? match : (match.attribs.value ?? matchText(match)));

function namedValue(directive: ValueDirective, input: PagingInput, read: (match: Match) => string | null): Json {
  const { page } = input;
  const [match] = directive.selector?.select(page.document, 1) ?? [];
  const raw = match === undefined ? rawValue(page, rootOf(input), directive) : read(match);
  const value = process(raw, directive.processors, page);
  return typeof value === "string" ? value.trim() : value;
}

/** The ways in which sites say that nothing follows. */
const ENDS: Json[] = [null, false, "", 0, "0"];
/** Under a `<base>`, even `#` would lead to another page. `#/2` is a route. */
const DISABLED_LINK = /^(?:javascript:\s*(?:void\b|;|$)|#(?![!/].))/i;
/** A bare word or number would resolve to some address, but it is a cursor or a page's number. */
const BARE_TOKEN = /^[^/?]*$/;

function linkedPage(reference: string, { base, encoding }: Pick<Page, "base" | "encoding">): NextPage {
  if (DISABLED_LINK.test(reference)) return {};
  const url = linkUrl(reference, base, encoding);
  return url ? { request: { url: url.href } } : { problem: `gave ${quoted(reference)}, which is not an http(s) URL` };
}

function pageByLink(directive: ValueDirective, input: PagingInput): NextPage {
  const value = namedValue(directive, input, linkOf);
  if (ENDS.includes(value)) return {};
  const isLink = typeof value === "string" && !(directive.json && BARE_TOKEN.test(value));
  if (isLink) return linkedPage(value, input.page);
  return { problem: `gave ${quoted(value)}, which is not a URL; for a cursor or a page's number, add cursor_param` };
}

function pageByCursor({ directive, parameter }: Next & { by: "cursor" }, input: PagingInput): NextPage {
  const value = namedValue(directive, input, cursorOf);
  if (ENDS.includes(value)) return {};
  if (typeof value !== "string" && typeof value !== "number")
    return { problem: `gave ${quoted(value)}, which is not a cursor` };
  return { request: withParameter(input.request, parameter, value) };
}

function pageByHeader({ linkHeader, page }: PagingInput): NextPage {
  const reference = nextInLinkHeader(linkHeader);
  return reference === undefined ? {} : linkedPage(reference, { base: page.url, encoding: "UTF-8" });
}

export function nextPageOf(next: Next, input: PagingInput): NextPage {
  switch (next.by) {
    case "link":
      return pageByLink(next.directive, input);
    case "cursor":
      return pageByCursor(next, input);
    case "header":
      return pageByHeader(input);
    default:
      return countedPage(next, input);
  }
}

/** A further page that the page itself declares, with `rel="next"`. One without a number is more often a next chapter. */
export function declaredNextPage({ page, linkHeader }: PagingInput): string | undefined {
  const links = [...page.named("link"), ...page.named("a")].filter((link) => hasRelation(link, "next"));
  const written = [nextInLinkHeader(linkHeader), ...links.map(({ attribs }) => attribs.href)];
  const urls = written.filter((reference) => /[\d=]/.test(reference ?? "")).map((reference) => page.resolve(reference));
  return urls.find((url) => url !== undefined && withoutFragment(url) !== page.url);
}
