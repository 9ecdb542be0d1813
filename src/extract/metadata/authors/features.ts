// The features that only an author's candidates have.
import type { Page } from "../../../html/page.ts";
import { essence } from "../../words.ts";
import { headlineOf } from "../headline.ts";
import { blockAt } from "../landmarks.ts";
import { linkedValues } from "../markup/json-ld.ts";
import { declaresArticle, metaValues } from "../markup/meta-tags.ts";
import { isSentence } from "../sentences.ts";
import { featureValues } from "../shared-features.ts";
import { isSiteName, pathOf } from "../site.ts";
import { isDatedName } from "./beside-date.ts";
import { isNameLike, isPerson } from "./names.ts";
import { type AuthorSighting, NAME_SEPARATOR } from "./sources.ts";

const ORGANISATION = /\b(?:inc|llc|ltd|gmbh|corp\w*|group|university|services|solutions|studios?|products)\b|[®™]/i;
/** Before a name, these credit it with something other than the writing. */
const OTHER_CREDIT = /review|edited|photo|foto|image|bild|check|powered|design/i;
const LOWER_CASE_WORD = /(?:^| )\p{Ll}/u;
const YEAR = /\b(?:19|20)\d\d\b/;

/** What is the same for all the authors that one page may have. */
interface SignedPage {
  page: Page;
  titleEssence: string;
  /** The keys of all candidates that are more than lookalikes. */
  keys: string[];
}

export function signedPageOf(page: Page, sightings: AuthorSighting[]): SignedPage {
  const keys = sightings.filter(({ source, key }) => source !== "lookalike" && key !== "").map(({ key }) => key);
  return { page, titleEssence: essence(headlineOf(page).title), keys: [...new Set(keys)] };
}

export function authorFeatures(
  signed: SignedPage,
  { value, key }: AuthorSighting,
  agreeing: AuthorSighting[],
): number[] {
  const { page, titleEssence, keys } = signed;
  const names = value.split(NAME_SEPARATOR);
  const otherKeys = keys.filter((other) => other !== key);
  const blocks = agreeing.flatMap(({ at }) => blockAt(page, at) ?? []);
  const line = blocks[0]?.text ?? "";
  const beforeNames = line.slice(0, Math.max(0, line.indexOf(names[0] ?? "")));
  return featureValues({
    names: names.length,
    wordsPerName: value.split(" ").length / names.length,
    shareOfPersons: names.filter((name) => isPerson(name)).length / names.length,
    hasDigit: /\d/.test(value),
    hasLowerCaseWord: LOWER_CASE_WORD.test(value),
    isInTitle: titleEssence.includes(key),
    isSiteName: isSiteName(page, value),
    candidatesThatHoldIt: otherKeys.filter((other) => other.includes(key)).length,
    candidatesThatItHolds: otherKeys.filter((other) => key.includes(other)).length,
    lineHasYear: YEAR.test(line),
    hasOtherCredit: OTHER_CREDIT.test(beforeNames),
    pageDeclaresArticle: declaresArticle(page),
    sightings: agreeing.length,
    allAreNameLike: names.every(isNameLike),
    isBesideDate: agreeing.some((sighting) => isDatedName(page, sighting)),
    isInHeading: blocks.some(({ kind }) => kind === "heading"),
    isInSentence: isSentence(line),
    namesOrganisation: names.some((name) => ORGANISATION.test(name)),
    declaredDates: linkedValues(page, "datePublished").length + metaValues(page, "article:published_time").length,
    pathChars: pathOf(page).length,
  });
}
