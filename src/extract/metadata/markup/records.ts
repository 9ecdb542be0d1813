// Reads the paths of the `schema:` directive, such as `Product.offers.price`.
import type { Json } from "../../../core/article.ts";
import type { Page } from "../../../html/page.ts";
import { isThing, type PlainValue, plainValue, type Thing } from "./thing.ts";
import { thingsOf } from "./things.ts";

/** The things whose type ends in `type`, so that `Event` also finds `MusicEvent`. */
export function recordsOf(page: Page, type: string): Thing[] {
  return thingsOf(page, new RegExp(`${type}$`));
}

function valuesAtPath(thing: Thing, properties: string[]): Json[] {
  let values: (Thing | PlainValue)[] = [thing];
  for (const property of properties)
    values = values.filter(isThing).flatMap((owner) => owner.statements(property).map(({ value }) => value));
  return values.flatMap((value) => plainValue(value) ?? []);
}

/** The values at a path, in the first thing that has any. A thing at the path's end gives its name. */
export function recordValues(page: Page, path: string): Json[] {
  const [type = "", ...properties] = path.split(".");
  for (const thing of recordsOf(page, type)) {
    const values = valuesAtPath(thing, properties);
    if (values.length > 0) return values;
  }
  return [];
}
