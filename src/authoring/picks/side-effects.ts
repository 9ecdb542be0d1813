// What a draft changes beside the fields that were picked.
import { isDeepStrictEqual } from "node:util";
import type { Problem } from "../../core/errors.ts";
import { isBlank } from "../../core/item.ts";
import { countOf, sumOf } from "../../selectors/counting.ts";
import { callbackNamed } from "../../spider/callbacks.ts";
import type { Spider } from "../../spider/spider.ts";
import { type PageReading, readSample } from "./findings.ts";
import { callbackOfPage, isStartPage } from "./page-route.ts";
import type { Sample } from "./sample.ts";

export interface ReadSample {
  sample: Sample;
  reading: PageReading;
}

interface Comparison {
  stored: Spider;
  draft: Spider;
  callback: string;
  /** The page of the picks comes first. */
  pages: ReadSample[];
  /** Those that the draft should give. */
  fields: string[];
}

const filledIn = ({ items }: PageReading, name: string) => countOf(items, (item) => !isBlank(item[name] ?? null));

const bodyChars = ({ items }: PageReading) =>
  sumOf(items, ({ content }) => (typeof content === "string" ? content.length : 0));

async function losses({ stored, callback, pages, fields }: Comparison): Promise<Problem[]> {
  const pairs: { before: PageReading; after: PageReading }[] = [];
  for (const { sample, reading } of pages)
    if (callbackOfPage(sample, stored) === callback)
      pairs.push({ before: await readSample(sample, callback, stored), after: reading });
  const onPages = (count: number) =>
    pages.length === 1 ? "on this page" : `on ${count} of these ${pages.length} pages`;
  const fix = "Check the selectors before you save.";
  const fewer = countOf(pairs, ({ before, after }) => after.items.length < before.items.length);
  const whole = pairs.filter(({ before, after }) => after.items.length >= before.items.length);
  const halved = countOf(
    whole,
    ({ before, after }) => bodyChars(after) > 0 && bodyChars(after) * 2 < bodyChars(before),
  );
  return [
    ...(fewer > 0 ? [{ problem: `items that the saved spider finds are lost ${onPages(fewer)}`, fix }] : []),
    ...(halved > 0 ? [{ problem: `the body is less than half as long as before ${onPages(halved)}`, fix }] : []),
    ...fields.flatMap((name) => {
      const lost = countOf(whole, ({ before, after }) => filledIn(after, name) < filledIn(before, name));
      return lost > 0 ? { problem: `the saved spider finds "${name}", which is lost ${onPages(lost)}`, fix } : [];
    }),
  ];
}

function* routeChanges({ stored, draft, callback, pages }: Comparison): Generator<Problem> {
  const { sample } = pages[0] as ReadSample;
  const before = callbackOfPage(sample, stored);
  const { rows } = callbackNamed(callback, draft) ?? {};
  if (isStartPage(sample.url, draft) && !isStartPage(sample.url, stored))
    yield { problem: "each crawl will also start at this page, since none has reached it" };
  if (callbackOfPage(sample, draft) !== before && draft.rules.length > stored.rules.length)
    yield {
      problem: `a new rule stores ${rows ? "the rows of " : ""}this page alone`,
      fix: "For more pages like it, widen the rule in the editor.",
    };
  if (rows && before !== undefined && !callbackNamed(before, stored)?.rows)
    yield { problem: "this page will give its rows in the place of one item" };
  const keyBefore = callbackNamed(callback, stored)?.rows?.key;
  if (rows && keyBefore && !isDeepStrictEqual(rows.key, keyBefore))
    yield { problem: "rows will be told apart by other fields, so each will count as new once" };
}

/** A field's wrong value shows in the item. What a removal takes by mistake is simply missing. */
function removalsByPlace({ stored, draft }: Comparison): Problem[] {
  const saved = stored.settings.REMOVE_SELECTORS.map(({ source }) => source);
  return draft.settings.REMOVE_SELECTORS.filter(
    ({ source }) => !saved.includes(source) && source.includes(":nth-"),
  ).map(({ source }) => ({
    problem: `"${source}" goes by position, so on other pages it may remove their text`,
    fix: "Read what it removes on each page, or pick a wider or a narrower element.",
  }));
}

export async function sideEffectsOf(comparison: Comparison): Promise<Problem[]> {
  return [...(await losses(comparison)), ...removalsByPlace(comparison), ...routeChanges(comparison)];
}
