// Chooses a page's authors. ranking.ts explains the steps.
import type { Page } from "../../html/page.ts";
import type { Forest } from "../learned/forest.ts";
import { essence } from "../words.ts";
import { isDatedName } from "./authors/beside-date.ts";
import { type Byline, bylinesOf } from "./authors/bylines.ts";
import { authorFeatures, signedPageOf } from "./authors/features.ts";
import { namesIn } from "./authors/names.ts";
import { creditedPublisher, isPublisher } from "./authors/publisher.ts";
import { AUTHOR_SOURCES, type AuthorSighting, NAME_SEPARATOR } from "./authors/sources.ts";
import { ownPage } from "./own-page.ts";
import { candidatesOf, type FieldCandidate, type FieldChoice, ranked } from "./ranking.ts";

const MIN_PROBABILITY = 0.2;

const keyOf = (names: string[]) => names.map(essence).join(" ");

/** The names in a byline, each once, and without the publisher's. */
function sightingOf(page: Page, { source, texts, at }: Byline): AuthorSighting {
  const names = texts
    .filter((text) => text !== "" && !isPublisher(page, text))
    .flatMap(namesIn)
    .filter((name) => !isPublisher(page, name));
  const distinct = [...new Map(names.map((name) => [essence(name), name])).values()];
  return { source, value: distinct.join(NAME_SEPARATOR), key: keyOf(distinct), at };
}

export function authorCandidates(wholePage: Page): FieldCandidate[] {
  const page = ownPage(wholePage);
  const sightings = Array.from(bylinesOf(page), (byline) => sightingOf(page, byline));
  const signed = signedPageOf(page, sightings);
  const candidates = candidatesOf(page, AUTHOR_SOURCES, sightings, (best, agreeing) =>
    authorFeatures(signed, best, agreeing),
  );
  // Any heading or link may look like a name. A lookalike needs a date beside it, or another source that agrees.
  const believed = sightings.filter((sighting) => sighting.source !== "lookalike" || isDatedName(page, sighting));
  const believedKeys = new Set(believed.map(({ key }) => key));
  return candidates.filter(({ value }) => believedKeys.has(keyOf(value.split(NAME_SEPARATOR))));
}

/** The likeliest candidate that is likely enough or is declared in JSON-LD. Otherwise the publisher, if it is credited. */
export function authorOf(page: Page, ranker: Forest): FieldChoice | undefined {
  const authors = ranked(authorCandidates(page), ranker);
  const author = authors.find(({ probability, origin }) => probability >= MIN_PROBABILITY || origin === "json-ld");
  return author ?? creditedPublisher(ownPage(page));
}
