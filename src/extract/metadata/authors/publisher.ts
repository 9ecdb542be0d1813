// Tells the site's own name from an author's.
import type { Page } from "../../../html/page.ts";
import { isRecord } from "../../../spider/values.ts";
import { essence } from "../../words.ts";
import { bylineArea } from "../landmarks.ts";
import { hasType, linkedTexts, linkedValues } from "../markup/json-ld.ts";
import type { FieldChoice } from "../ranking.ts";
import { declaredSiteNames, isSiteName } from "../site.ts";
import { creditIn } from "./credits.ts";
import { isPerson, namesIn } from "./names.ts";

const MAX_BYLINE_CHARS = 100;

function isDeclaredPerson(page: Page, name: string): boolean {
  return linkedValues(page, "author").some((node) => isRecord(node) && hasType(node, /^Person$/) && node.name === name);
}

function isShownInByline(page: Page, name: string): boolean {
  const byline = `by ${name.toLowerCase()}`;
  return page.blocks.some(({ text }) => text.length < MAX_BYLINE_CHARS && text.toLowerCase().includes(byline));
}

/** A newspaper is not its own author, but a blog that is named after its writer has that person as its author. */
export function isPublisher(page: Page, name: string): boolean {
  if (!isSiteName(page, name)) return false;
  if (!isPerson(name)) return true;
  // "Daily Planet" looks like a person's name too, so a declared site name needs proof that it is one.
  const isDeclaredSite = declaredSiteNames(page).some((site) => essence(site) === essence(name));
  return isDeclaredSite && !(isDeclaredPerson(page, name) && isShownInByline(page, name));
}

/**
 * The publisher, if the page credits it as its author in a byline or in dated JSON-LD. The same name in a meta tag, or
 * in JSON-LD without a date, is only the default of the site's template.
 */
export function creditedPublisher(page: Page): FieldChoice | undefined {
  const shown = bylineArea(page).flatMap(({ block }) => (creditIn(block)?.opensLine ? namesIn(block.text) : []));
  const isDated = linkedValues(page, "datePublished").length > 0;
  const declared = isDated ? linkedTexts(page, "author") : [];
  const credits = [
    ...shown.map((value): FieldChoice => ({ value, origin: "page" })),
    ...declared.map((value): FieldChoice => ({ value, origin: "json-ld" })),
  ];
  return credits.find(({ value }) => isSiteName(page, value));
}
