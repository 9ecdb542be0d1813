// The things that a page declares with schema.org: those in JSON-LD, then in microdata, then in RDFa.
import type { Page } from "../../../html/page.ts";
import { readLinkedThings } from "./linked-things.ts";
import { readMarkedThings } from "./marked-things.ts";
import { isOfType, type Thing } from "./thing.ts";

function readOutermost(page: Page): Thing[] {
  return [...page.derive(readLinkedThings), ...page.derive(readMarkedThings).filter((thing) => thing.isOutermost)];
}

/** The things of a type that stand for themselves. A product that is a list's member or a review's subject is not one. */
export function thingsOf(page: Page, type: RegExp): Thing[] {
  return page.derive(readOutermost).filter((thing) => isOfType(thing, type));
}

/** The things of a type in microdata and RDFa, even those that are a property of another. Each has its `element`. */
export function markedThingsOf(page: Page, type: RegExp): Thing[] {
  return page.derive(readMarkedThings).filter((thing) => isOfType(thing, type));
}
