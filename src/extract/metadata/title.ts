import type { Element } from "domhandler";
import { startOf } from "../../core/well-formed.ts";
import { type Block, inlinesOf, linkShare } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { closest, collapse } from "../../html/tree.ts";
import type { Forest } from "../learned/forest.ts";
import { essence } from "../words.ts";
import { documentTitle, headlineOf, MAX_TITLE_CHARS, runsOf, SEPARATOR, withoutSiteName } from "./headline.ts";
import { linkedTexts, plainText } from "./json-ld.ts";
import { hasManualName, titleInManual } from "./manual-name.ts";
import { metaValues } from "./meta-tags.ts";
import { elementValue, itemProperties } from "./microdata.ts";
import { ownPage } from "./own-page.ts";
import { type Candidate, type Choice, candidatesOf, landmarksOf, ranked, type Sighting } from "./ranking.ts";
import { isSiteName } from "./site.ts";

const SOURCES = {
  h1: "page",
  heading: "page",
  headingLine: "page",
  line: "page",
  headline: "json-ld",
  itemHeadline: "microdata",
  og: "meta",
  otherMeta: "meta",
  document: "title",
  documentPart: "title",
  metaPart: "meta",
} as const;

type TitleSighting = Sighting<keyof typeof SOURCES>;

const MAX_HEADINGS = 12;
const MAX_RUNS = 12;
/** A heading that no declared title resembles is considered only this close to the text's start. */
const NEAR_START_BLOCKS = 8;

const HOME_LINK = /^(?:https?:\/\/[^/]+\/?|\.{0,2}\/|index\.\w+)$/;

/** "Section 2.2" says only where a page stands, and its heading says what it is about. */
const SECTION_LABEL = /^Section (?:\d+|[A-Z])(?:\.\d+)*$/;

const isBanner = ({ name, attribs }: Element) =>
  name === "nav" ||
  (/logo|brand|menu|site-?(?:title|name|header)|masthead/i.test(`${attribs.class} ${attribs.id}`) && name !== "body");

const isMain = ({ name, attribs }: Element) => name === "main" || name === "article" || attribs.role === "main";

const tokensOf = (text: string) => new Set(text.toLowerCase().match(/\p{Script=Han}|[\p{L}\p{N}]+/gu));

/** The shares of each set's tokens that the other has too. */
function overlap(own: Set<string>, other: Set<string>): [number, number] {
  let shared = 0;
  for (const token of own) shared += Number(other.has(token));
  return other.size === 0 ? [-1, -1] : [shared / (own.size || 1), shared / other.size];
}

function sighting(source: TitleSighting["source"], text: string, at?: number): TitleSighting {
  const value = collapse(startOf(text, MAX_TITLE_CHARS));
  return { source, value, key: essence(value), at };
}

function declaredTitles(page: Page): TitleSighting[] {
  const wholes = [
    ...linkedTexts(page, "headline")
      .slice(0, 1)
      .map((text) => sighting("headline", text)),
    ...itemProperties(page, "headline")
      .slice(0, 1)
      .map((element) => sighting("itemHeadline", elementValue(element))),
    ...metaValues(page, "og:title")
      .slice(0, 1)
      .map((text) => sighting("og", plainText(text))),
    ...metaValues(page, "citation_title", "twitter:title", "dc.title", "title")
      .slice(0, 2)
      .map((text) => sighting("otherMeta", plainText(text))),
    sighting("document", documentTitle(page)),
  ];
  return wholes.flatMap(({ source, value }) => {
    const bare = (source === "document" && titleInManual(page)) || withoutSiteName(page, value);
    const parts = runsOf(value)
      .slice(-MAX_RUNS)
      .filter((run) => run !== bare);
    return [
      sighting(source, bare),
      ...parts.map((run) => sighting(source === "document" ? "documentPart" : "metaPart", run)),
    ];
  });
}

function visibleTitles(page: Page, declared: TitleSighting[]): TitleSighting[] {
  const known = tokensOf(declared.map(({ value }) => value).join(" "));
  const lengths = new Set(declared.map(({ value }) => value.length));
  const { start } = landmarksOf(page);
  const found: TitleSighting[] = [];
  for (const [at, block] of page.blocks.entries()) {
    const { text } = block;
    if (found.length >= MAX_HEADINGS * 2) break;
    if (block.kind !== "heading") {
      if (lengths.has(text.length) && declared.some(({ value }) => value === text))
        found.push(sighting("line", text, at));
    } else if (text.length <= MAX_TITLE_CHARS) {
      const isLikely = () =>
        (at < start && at >= start - NEAR_START_BLOCKS) ||
        (found.length < MAX_HEADINGS && overlap(tokensOf(text), known)[0] > 0.7);
      if (block.level > 1 && !isLikely()) continue;
      found.push(sighting(block.level === 1 ? "h1" : "heading", text, at));
      if (text.includes("\n")) found.push(...text.split("\n", 3).map((line) => sighting("headingLine", line, at)));
    }
  }
  return found;
}

export function titleCandidates(wholePage: Page): Candidate[] {
  const page = ownPage(wholePage);
  const declared = declaredTitles(page);
  const sightings = [...visibleTitles(page, declared), ...declared];
  const guess = headlineOf(page);
  const firstOf = (source: string) => tokensOf(sightings.find((one) => one.source === source)?.value ?? "");
  const slug = tokensOf(
    URL.parse(page.url ?? "")
      ?.pathname.match(/[^/]*[a-z]{3}[^/]*/gi)
      ?.at(-1)
      ?.replace(/\.\w+$/, "") ?? "",
  );
  const references = [
    tokensOf(guess.heading?.text ?? ""),
    firstOf("headline"),
    firstOf("og"),
    firstOf("document"),
    slug,
  ];
  const whole = documentTitle(page);
  const wholeParts = whole.split(SEPARATOR);
  const headingKeys = new Set(sightings.filter(({ at }) => at !== undefined).map(({ key }) => key));
  return candidatesOf(page, SOURCES, sightings, ({ value, key, at }) => {
    const tokens = tokensOf(value);
    const block: Block | undefined = page.blocks[at ?? -1];
    const parts = value.split(SEPARATOR);
    return [
      tokens.size,
      value.length,
      parts.length,
      Number(isSiteName(page, value)),
      Number(parts.some((part) => isSiteName(page, part))),
      Number(/[|｜]/.test(value)),
      Number(whole.startsWith(value)) - Number(whole.endsWith(value)),
      Number(key === essence(guess.title)),
      block?.kind === "heading" ? block.level : 0,
      block ? linkShare(block) : -1,
      Number(block !== undefined && closest(block.element, isBanner) !== undefined),
      Number(
        block !== undefined &&
          inlinesOf(block).some((inline) => inline.kind === "text" && HOME_LINK.test(inline.marks.href ?? "")),
      ),
      Number(wholeParts.length > 1 && wholeParts.at(-1) === value),
      Number(wholeParts.length > 1 && wholeParts[0] === value),
      value.length / (whole.length || 1),
      Number(/[.!]$/.test(value)),
      Number(metaValues(page, "og:type")[0] === "article"),
      ...references.flatMap((reference) => overlap(tokens, reference)),
      Number(hasManualName(page, value)),
      Number(wholeParts.length > 1 && headingKeys.has(essence(wholeParts[0] ?? ""))),
      Number(block !== undefined && /title|headline/i.test(block.element.attribs.class ?? "")),
      Number(block !== undefined && closest(block.element, isMain) !== undefined),
    ];
  });
}

/** "FAQ" is too short to be valid, which is no reason to lose the page when "FAQ | Site" is there. */
export function titleOf(page: Page, ranker: Forest, minChars: number): Choice | undefined {
  const all = ranked(titleCandidates(page), ranker);
  const isHome = URL.parse(page.url ?? "")?.pathname === "/";
  const own = ownPage(page);
  const namesSite = ({ value }: Choice) =>
    Number(!isHome && (isSiteName(own, value.split(": ")[0] ?? value) || hasManualName(own, value)));
  const saysLittle = (choice: Choice) => namesSite(choice) || Number(SECTION_LABEL.test(choice.value));
  const titles = all.sort((a, b) => saysLittle(a) - saysLittle(b));
  const [best] = titles;
  const valid = titles.filter(({ value }) => value.length >= minChars);
  return valid.find(({ value }) => value.includes(best?.value ?? "")) ?? valid[0] ?? best;
}
