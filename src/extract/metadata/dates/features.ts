// The features that only a date's candidates have.
import { DAY_MS } from "../../../core/clock.ts";
import { linkShare } from "../../../html/block.ts";
import type { Page } from "../../../html/page.ts";
import { ANNOUNCEMENT, isPerson, opensWithAnnouncement } from "../authors/names.ts";
import { AUTHOR_MARKUP, creditElements } from "../credit-classes.ts";
import { blockAt, bylineArea } from "../landmarks.ts";
import { declaresArticle, metaValues } from "../markup/meta-tags.ts";
import { featureValues, NO_DISTANCE } from "../shared-features.ts";
import { pathOf } from "../site.ts";
import { type DateSighting, declaresPublication } from "./sources.ts";
import { UPDATE_WORDS, WORDING_CHARS, wordingAt } from "./wording.ts";

const PUBLISH_WORDS = /publi|posted|veröffentlicht|erstellt|datum|date\b|created|发布|опубликован/i;
const OTHER_EVENT =
  /release|deadline|until|expire|valid|ends|starts|deliver|joined|since|born|registered|©|copyright|\d ?[-–] ?\p{L}*\.? ?\d+,? \d{4}/iu;
/** What often shares a line with the date of publication: a reading time, a count of comments, or an hour. */
const POST_DETAILS = /\bmin(?:ute)?s?\b|comment|komment|\buhr\b/i;
/** The day on which a program wrote the page, or a version of the thing that it describes. */
const BUILD_WORDS = /generated|built|using|version|\bv?\d+\.\d+\.\d\b/i;
const LONG_SENTENCE = /^.{50,}[.!?]$/s;
const CLOCK_TIME = /\d:\d\d/;
const LONG_WORD = /\p{L}{3,}/gu;
const YEAR_FOLDER = /\/(?:19|20)\d\d\//;
const POST_URL = /blog|news|article|post|stor(?:y|ies)|thread|topic|forum|question/i;
const UNDATED_URL = /docs?\b|manual|reference|product|shop|collection|categor|service/i;

const MAX_BYLINE_CHARS = 80;
const MOSTLY_LINKS = 0.5;
/** A count of words or of blocks, for a date that is not in the page's text. */
const MANY = 99;
const URL_AGREEMENT = { sameMonth: 2, sameYear: 1, noYear: 0, otherYear: -1 };

/** What is the same for all the dates of one page. */
interface DatedPage {
  page: Page;
  /** Every day that was seen, the earliest first. */
  days: string[];
  /** The day that the page declares as its own, in milliseconds, or NaN. */
  declaredTime: number;
  path: string;
  bylinePlaces: number[];
  hasByline: boolean;
  hasAuthorMarkup: boolean;
}

const looksLikeByline = (text: string) =>
  text.length < MAX_BYLINE_CHARS && (opensWithAnnouncement(text) || isPerson(text));

export function datedPageOf(page: Page, sightings: DateSighting[]): DatedPage {
  const lines = bylineArea(page);
  return {
    page,
    days: [...new Set(sightings.map(({ key }) => key))].sort(),
    declaredTime: Date.parse(sightings.find(({ source }) => declaresPublication(source))?.key ?? ""),
    path: pathOf(page),
    bylinePlaces: lines.filter(({ block }) => looksLikeByline(block.text)).map(({ at }) => at),
    hasByline: lines.some(({ block }) => opensWithAnnouncement(block.text)) || metaValues(page, "author").length > 0,
    hasAuthorMarkup: creditElements(page).some(({ attribs }) => AUTHOR_MARKUP.test(attribs.class ?? attribs.rel ?? "")),
  };
}

function agreementWithUrl(day: string, path: string): number {
  const [year = "", month] = day.split("-");
  if (path.includes(`/${year}/${month}`)) return URL_AGREEMENT.sameMonth;
  if (path.includes(year)) return URL_AGREEMENT.sameYear;
  return YEAR_FOLDER.test(path) ? URL_AGREEMENT.otherYear : URL_AGREEMENT.noYear;
}

function wordsInLine(page: Page, at: number | undefined): number {
  return blockAt(page, at)?.text.slice(0, WORDING_CHARS).split(" ").length ?? MANY;
}

function blocksToByline(bylinePlaces: number[], at: number | undefined): number {
  return at === undefined ? MANY : Math.min(MANY, ...bylinePlaces.map((place) => Math.abs(place - at)));
}

export function dateFeatures(dated: DatedPage, { key: day, value }: DateSighting, agreeing: DateSighting[]): number[] {
  const { page, days, declaredTime, path, bylinePlaces } = dated;
  const places = agreeing.map(({ at }) => at);
  const blocks = places.flatMap((at) => blockAt(page, at) ?? []);
  const lines = places.map((at) => wordingAt(page, at));
  const someLineHas = (pattern: RegExp) => lines.some((line) => pattern.test(line));
  return featureValues({
    earlierDays: days.indexOf(day),
    laterDays: days.length - 1 - days.indexOf(day),
    hasTime: value.includes("T"),
    daysAfterDeclared: Number.isNaN(declaredTime) ? NO_DISTANCE : (Date.parse(day) - declaredTime) / DAY_MS,
    agreementWithUrl: agreementWithUrl(day, path),
    saysPublished: someLineHas(PUBLISH_WORDS),
    saysUpdated: someLineHas(UPDATE_WORDS),
    announcesAuthor: someLineHas(ANNOUNCEMENT),
    tellsOfOtherEvent: someLineHas(OTHER_EVENT),
    hasPostDetails: someLineHas(POST_DETAILS),
    wordsInShortestLine: Math.min(...places.map((at) => wordsInLine(page, at))),
    blocksToByline: Math.min(...places.map((at) => blocksToByline(bylinePlaces, at))),
    isInSentence: someLineHas(LONG_SENTENCE),
    pageDeclaresArticle: declaresArticle(page),
    pageHasByline: dated.hasByline,
    pathChars: path.length,
    isInHeading: blocks.some(({ kind }) => kind === "heading"),
    isInTable: blocks.some(({ kind }) => kind === "row"),
    isInListOrQuote: blocks.some(({ nesting }) => nesting !== undefined),
    tellsOfBuild: someLineHas(BUILD_WORDS),
    isInLink: blocks.some((block) => linkShare(block) > MOSTLY_LINKS),
    unshownSightings: places.filter((at) => at === undefined).length,
    showsClockTime: someLineHas(CLOCK_TIME),
    pageHasAuthorMarkup: dated.hasAuthorMarkup,
    pageBlocks: page.blocks.length,
    fewestLongWords: Math.min(...lines.map((line) => line.match(LONG_WORD)?.length ?? 0)),
    urlSuggestsPost: POST_URL.test(page.url ?? ""),
    urlSuggestsUndatedPage: UNDATED_URL.test(page.url ?? ""),
  });
}
