import type { Element } from "domhandler";
import { linkShare } from "../../html/block.ts";
import { visibleText } from "../../html/blocks.ts";
import type { Page } from "../../html/page.ts";
import { collapse } from "../../html/tree.ts";
import type { Forest } from "../learned/forest.ts";
import { layoutOf } from "../trafilatura/regions.ts";
import { isCredit } from "./credits.ts";
import { findDate, MAY_HOLD_DATE } from "./dates.ts";
import { documentTitle } from "./headline.ts";
import { linkedTexts } from "./json-ld.ts";
import { declaredLanguage, metaValues } from "./meta-tags.ts";
import { elementValue, itemProperties } from "./microdata.ts";
import { ANNOUNCEMENT, PERSON } from "./names.ts";
import { ownPage } from "./own-page.ts";
import {
  bylineArea,
  type Candidate,
  type Choice,
  candidatesOf,
  placeOfElement,
  ranked,
  type Sighting,
} from "./ranking.ts";
import { scriptValues } from "./script-values.ts";
import { isSentence, lineWith } from "./sentences.ts";
import { siteHost } from "./site.ts";

const SOURCES = {
  linked: "json-ld",
  publishedMeta: "meta",
  item: "microdata",
  otherMeta: "meta",
  time: "page",
  dateClass: "page",
  line: "page",
  farLine: "page",
  script: "script",
  url: "url",
  updatedLine: "page",
  linkedModified: "json-ld",
  modifiedMeta: "meta",
} as const;

type Source = keyof typeof SOURCES;

/** These say outright that the date is the page's own date of publication. */
const DECLARING: Source[] = ["linked", "publishedMeta", "item"];
const UPDATING: Source[] = ["updatedLine", "linkedModified", "modifiedMeta"];

const PUBLISHED_META =
  `article:published_time og:published_time og:article:published_time datepublished publishdate publish_date
  publish-date published-date pubdate publication_date published_time citation_publication_date citation_date dc.date.issued dcterms.issued
  parsely-pub-date sailthru.date article.published`.split(/\s+/);
const OTHER_META = [
  "dc.date",
  "dcterms.date",
  "dcterms.created",
  "dc.date.created",
  "date",
  "created",
  "ms.date",
  "og:pubdate",
  "cxenseparse:recs:publishtime",
];
const MODIFIED_META = [
  "article:modified_time",
  "og:updated_time",
  "last-modified",
  "dcterms.modified",
  "dc.date.modified",
];

const DATE_CLASS = /date(?!d)|publish|posted|datum|time(?!l|r)|fecha/i;
const UPDATE_WORDS =
  /updat|modified|edited|revised|reviewed|aktualisiert|geändert|stand:|mis à jour|modifié|actualiza|aggiornat|обновлен|更新/i;
const PUBLISH_WORDS = /publi|posted|veröffentlicht|erstellt|datum|date\b|created|发布|опубликован/i;
const OTHER_EVENT =
  /release|deadline|until|expire|valid|ends|starts|deliver|joined|since|born|registered|©|copyright|\d ?[-–] ?\p{L}*\.? ?\d+,? \d{4}/iu;
const OTHER_DAY =
  /\b(?:deadline|expires?|valid (?:until|through)|due date|last active|joined|member since)\b|\d{4} ?(?:[-–]|to) ?\d\d?[/.]\d\d?[/.]\d{4}|\d{4}-\d\d-\d\d (?:[-–]|to) \d{4}-/i;
const OWN_PUBLICATION =
  /^\W*(?:(?:this (?:entry|post|article|story|page) was |originally |first |last )*(?:posted|published|updated|modified|edited|submitted|written)|.{0,60}\bstarted by|(?:dieser (?:beitrag|artikel|eintrag) wurde|veröffentlicht|publié|publicado|pubblicato|опубликовано)\s)/iu;
/** The day on which a program wrote the page, or a version of the thing that it describes. */
const BUILD_WORDS = /generated|built|using|version|\bv?\d+\.\d+\.\d\b/i;
/** A site's generator stamps every page with the day on which it ran. */
const BUILD_STAMP =
  /^(?!.*(?:publish|posted)).*\b(?:generated|built|converted|compiled)(?::| (?:on|at|by|using|with|from) )/is;
const LAST_UPDATE = /^last (?:updated?|modified)\b/i;
const RELEASE = /release date|: (?:version|release) v?\d+\.\d/i;
const READING_TIME = /\bmin(?:ute)?s?\b|comment|komment|\buhr\b/i;
const SCRIPT_KEY =
  /"(?:date_?published|(?:first_?)?publish(?:ed)?_?(?:date|at|time|on)|pub_?date|publication_?date)\\?"\s*:\s*\\?"([^"\\]{8,40})/gi;
const URL_DATE = /[/_-]((?:19|20)\d\d)[/_-]?([01]\d)[/_-]?([0-3]\d)(?!\d)/;
/** An archive's folders, as opposed to digits that may be an id. */
const URL_DAY = /\/\d{4}[/-]\d\d[/-]\d\d[/-]/;
const DAY_FIRST_DOMAIN = /\.(?!us|ca|ph|io|ai|co|me|tv)[a-z]{2}$/;
const MAX_PER_SOURCE = 10;
const MAX_FAR_LINE_CHARS = 80;
/** Older ones are the dates of events that the text tells of. The first day of Unix time is software's "unknown". */
const EARLIEST_UNDECLARED = "1991";
/** Later ones are software's "never", or years of a calendar that is not read. */
const LATEST = "2060";
const MIN_PROBABILITY = 0.5;

const wordsBesideDate = (line: string | undefined) => (line === undefined ? 99 : line.slice(0, 200).split(" ").length);

function linkShareAt(page: Page, at = -1): number {
  const block = page.blocks[at];
  return block ? linkShare(block) : 0;
}

function shownDate(element: Element): string {
  const { datetime, content, title } = element.attribs;
  return (
    collapse([datetime, content, title].find((value) => MAY_HOLD_DATE.test(value ?? "")) ?? "") || visibleText(element)
  );
}

/** A sentence, a deadline or a span of days may tell of any day, unless it tells of the page's own publication. */
function isMention(line: string): boolean {
  if (!isSentence(line) && !OTHER_DAY.test(line)) return false;
  const isByline = /^by /i.test(line) && isCredit(line.slice("by ".length));
  return !isByline && !OWN_PUBLICATION.test(line);
}

const isMarkedAsPublished = ({ attribs }: Element) =>
  attribs.pubdate !== undefined || /publish|entry-date|post-?date|posted/i.test(attribs.class ?? "");

/** A block's element may hold several lines, of which the date has its own. */
function isInMention(page: Page, at: number | undefined, element: Element): boolean {
  const block = page.blocks[at ?? -1];
  const shown = visibleText(element);
  return (
    block?.kind === "paragraph" && shown !== "" && block.text.includes(shown) && isMention(lineWith(block.text, shown))
  );
}

function* texts(page: Page): Generator<[Source, string, (number | undefined)?]> {
  const lists: [Source, string[]][] = [
    ["linked", [...linkedTexts(page, "datePublished"), ...linkedTexts(page, "dateCreated")].slice(0, 1)],
    ["publishedMeta", metaValues(page, ...PUBLISHED_META)],
    ["otherMeta", metaValues(page, ...OTHER_META)],
    ["script", [...scriptValues(page, SCRIPT_KEY, "datePublished"), ...linkedTexts(page, "uploadDate")]],
    [
      "url",
      [
        URL_DATE.exec(page.url ?? "")
          ?.slice(1)
          .join("-") ?? "",
      ],
    ],
    ["linkedModified", linkedTexts(page, "dateModified")],
    [
      "modifiedMeta",
      [...metaValues(page, ...MODIFIED_META), ...itemProperties(page, "dateModified").slice(0, 1).map(elementValue)],
    ],
  ];
  for (const [source, values] of lists) for (const value of values.slice(0, MAX_PER_SOURCE)) yield [source, value];
  const classed = page.elements.filter(
    ({ attribs, children }) => attribs.class !== undefined && children.length < 8 && DATE_CLASS.test(attribs.class),
  );
  for (const [source, elements] of [
    ["item", itemProperties(page, "datePublished")],
    ["time", page.named("time")],
    ["dateClass", classed],
  ] as const) {
    for (const element of elements.slice(0, MAX_PER_SOURCE)) {
      const text = shownDate(element);
      const isUpdate =
        source !== "item" &&
        /updated|modified/i.test(element.attribs.class ?? "") &&
        !/publish/i.test(element.attribs.class ?? "");
      const at = placeOfElement(page, element);
      if (text.length >= 100 || !MAY_HOLD_DATE.test(text)) continue;
      if (source === "item" || isMarkedAsPublished(element) || !isInMention(page, at, element))
        yield [isUpdate ? "updatedLine" : source, text, at];
    }
  }
  const near = new Set(bylineArea(page).map(({ at }) => at));
  let far = 0;
  for (const [at, block] of page.blocks.entries()) {
    const isNear = near.has(at);
    const isTooFar = !isNear && (block.text.length > MAX_FAR_LINE_CHARS || far >= MAX_PER_SOURCE * 2);
    if (isTooFar || block.kind === "code" || !MAY_HOLD_DATE.test(block.text)) continue;
    const text = block.text
      .split("\n")
      .filter((line) => !isMention(line))
      .join("\n");
    const update = text.search(UPDATE_WORDS);
    if (update >= 0) yield ["updatedLine", text.slice(update), at];
    yield [isNear ? "line" : "farLine", update < 0 ? text : text.slice(0, update), at];
    if (!isNear) far++;
  }
}

function sightingsOf(page: Page): Sighting<Source>[] {
  const declared = declaredLanguage(page);
  // Most English pages declare no country, and their address may tell that they put the day first.
  const language = (declared ?? "en") === "en" && DAY_FIRST_DOMAIN.test(siteHost(page) ?? "") ? "en-gb" : declared;
  const isNews = /press|news/i.test(`${page.url} ${documentTitle(page)}`);
  const found = Array.from(texts(page)).flatMap(([source, text, at]) => {
    // Outside the news, a release date is that of the product or the program that the page describes.
    const line = page.blocks[at ?? -1]?.text.slice(0, 200) ?? "";
    const isStamp = BUILD_STAMP.test(line) || isSiteUpdate(page, at) || (!isNews && RELEASE.test(line));
    if (source !== "item" && isStamp) return [];
    const value = MAY_HOLD_DATE.test(text) ? findDate(text, language) : undefined;
    const isPlausible =
      value !== undefined &&
      !value.startsWith("1970-01-01") &&
      value < LATEST &&
      (value >= EARLIEST_UNDECLARED || (DECLARING.includes(source) && value >= "1600"));
    return isPlausible ? { source, value, key: value.slice(0, "YYYY-MM-DD".length), at } : [];
  });
  // Today's date in the masthead, and the dates of teasers, give way to one beside the text.
  const isAside = ({ at }: Sighting<Source>) => layoutOf(page).ofBlock[at ?? -1]?.pruned === "aside";
  const hasOwn = found.some((sighting) => sighting.source === "line" && !isAside(sighting));
  const all = hasOwn ? found.filter((sighting) => !isAside(sighting)) : found;
  // Where the page tells the two apart, the date of an update is never the answer.
  const published = new Set(all.filter(({ source }) => !UPDATING.includes(source)).map(({ key }) => key));
  return all.some(({ source }) => DECLARING.includes(source)) ? all.filter(({ key }) => published.has(key)) : all;
}

/** In a sidebar or the site's footer, "last update" tells when the site was built, in the line or in a label above it. */
function isSiteUpdate(page: Page, at: number | undefined): boolean {
  if (at === undefined || layoutOf(page).ofBlock[at]?.pruned !== "aside") return false;
  return [page.blocks[at], page.blocks[at - 1]].some((block) => LAST_UPDATE.test(block?.text ?? ""));
}

export function dateCandidates(whole: Page): Candidate[] {
  const page = ownPage(whole);
  const sightings = sightingsOf(page);
  const days = [...new Set(sightings.map(({ key }) => key))].sort();
  const declared = Date.parse(sightings.find(({ source }) => DECLARING.includes(source))?.key ?? "");
  const path = URL.parse(page.url ?? "")?.pathname ?? "";
  const hasByline =
    bylineArea(page).some(({ block }) => ANNOUNCEMENT.exec(block.text)?.index === 0) ||
    metaValues(page, "author").length > 0;
  const bylinePlaces = bylineArea(page).flatMap(({ block, at }) =>
    block.text.length < 80 && (ANNOUNCEMENT.exec(block.text)?.index === 0 || PERSON.test(block.text)) ? at : [],
  );
  const hasAuthorMarkup = page.elements.some(({ attribs }) =>
    /author|byline/i.test(attribs.class ?? attribs.rel ?? ""),
  );
  return candidatesOf(page, SOURCES, sightings, ({ key, value }, same) => {
    const lines = same.map(({ at }) => page.blocks[at ?? -1]?.text.slice(0, 200) ?? "");
    const shows = (pattern: RegExp) => Number(lines.some((line) => pattern.test(line)));
    return [
      days.indexOf(key),
      days.length - 1 - days.indexOf(key),
      Number(value.includes("T")),
      Number.isNaN(declared) ? -9999 : (Date.parse(key) - declared) / 86_400_000,
      path.includes(`/${key.slice(0, 4)}/${key.slice(5, 7)}`)
        ? 2
        : path.includes(key.slice(0, 4))
          ? 1
          : -Number(/\/(?:19|20)\d\d\//.test(path)),
      shows(PUBLISH_WORDS),
      shows(UPDATE_WORDS),
      shows(ANNOUNCEMENT),
      shows(OTHER_EVENT),
      shows(READING_TIME),
      Math.min(...same.map(({ at }) => wordsBesideDate(page.blocks[at ?? -1]?.text))),
      Math.min(
        ...same.map(({ at }) =>
          at === undefined ? 99 : Math.min(99, ...bylinePlaces.map((place) => Math.abs(place - at))),
        ),
      ),
      shows(/^.{50,}[.!?]$/s),
      Number(metaValues(page, "og:type")[0] === "article"),
      Number(hasByline),
      path.length,
      Number(same.some(({ at }) => page.blocks[at ?? -1]?.kind === "heading")),
      Number(same.some(({ at }) => page.blocks[at ?? -1]?.kind === "row")),
      Number(same.some(({ at }) => page.blocks[at ?? -1]?.nesting !== undefined)),
      shows(BUILD_WORDS),
      Number(same.some(({ at }) => linkShareAt(page, at) > 0.5)),
      same.filter(({ at }) => at === undefined).length,
      Math.max(...lines.map((line) => Number(/\d:\d\d/.test(line)))),
      Number(hasAuthorMarkup),
      page.blocks.length,
      Math.min(...lines.map((line) => line.match(/\p{L}{3,}/gu)?.length ?? 0)),
      Number(/blog|news|article|post|stor(?:y|ies)|thread|topic|forum|question/i.test(page.url ?? "")),
      Number(/docs?\b|manual|reference|product|shop|collection|categor|service/i.test(page.url ?? "")),
    ];
  });
}

/** Nothing, rather than a guess. A date that the page declares as its own is no guess. */
export function publishedDateOf(page: Page, ranker: Forest): Choice | undefined {
  const candidates = dateCandidates(page);
  const [best] = ranked(candidates, ranker);
  const declared = candidates.find(({ sources }) => DECLARING.some((source) => sources.includes(source)));
  const isWithinADay =
    best &&
    declared &&
    Math.abs(Date.parse(best.value.slice(0, 10)) - Date.parse(declared.value.slice(0, 10))) <= 86_400_000;
  // Near midnight the visible day differs from the declared one, which has the time and the offset.
  if (declared && isWithinADay && /T.*(?:Z|[+-]\d\d:\d\d)$/.test(declared.value)) return declared;
  const filed = URL_DAY.test(page.url ?? "") ? candidates.find(({ origin }) => origin === "url") : undefined;
  return best && best.probability >= MIN_PROBABILITY ? best : (declared ?? filed);
}
