// The fields of a new spider that the user asked for by example, as in `price=£40`.
import { ConfigError } from "../../core/errors.ts";
import { ARTICLE_CALLBACK } from "../../core/extractor-names.ts";
import { doubtsOf } from "../../selectors/confidence.ts";
import type { FieldExample, SpiderBrief } from "../brief.ts";
import { holdersOf, learnFromExamples } from "../fields/examples.ts";
import { learnFromRecords } from "../fields/record-examples.ts";
import type { PageProfile } from "../pages/profile.ts";
import { SEVERAL_TEASERS } from "../pages/teasers.ts";
import type { Explorer } from "../sample/explorer.ts";
import type { SpiderDraft } from "./draft.ts";

/** An example, and the sampled page that shows its value. */
export interface LocatedExample extends FieldExample {
  profile: PageProfile;
}

/** The sampled content pages, by the name of their callback. */
export type PagesByCallback = ReadonlyMap<string, PageProfile[]>;

const shows = ({ page }: PageProfile, value: string) => holdersOf(page, value).length > 0;

/** Those of the pages that the user has pointed to which have been sampled, show an example, and are no listing. */
export function examplePagesOf({ url, exampleUrls, examples }: SpiderBrief, explorer: Explorer): PageProfile[] {
  const { pathname, search } = new URL(url);
  // A site's home page is a listing, whatever it shows.
  const pointedTo = pathname + search === "/" ? exampleUrls : [...exampleUrls, url];
  return pointedTo
    .flatMap((page) => explorer.samples.get(explorer.ownUrl(page) ?? page)?.profile ?? [])
    .filter((profile) => examples.some(({ value }) => shows(profile, value)) && profile.teasers < SEVERAL_TEASERS);
}

/** Finds the first of the pages that shows each value. @throws ConfigError if none does */
export function locateExamples({ examples, optionNames }: SpiderBrief, pages: PageProfile[]): LocatedExample[] {
  return examples.map((example) => {
    const profile = pages.find((page) => shows(page, example.value));
    if (profile) return { ...example, profile };
    throw new ConfigError({
      key: optionNames.example,
      problem: `no sampled page shows "${example.value}"`,
      fix: `Give the page that does as the URL, or with ${optionNames.exampleUrl}, and copy the value exactly.`,
    });
  });
}

/** The callback that reads the page, or else the first one. */
function callbackReading(profile: PageProfile, byCallback: PagesByCallback): string {
  const callbacks = [...byCallback.keys()];
  return callbacks.find((name) => byCallback.get(name)?.includes(profile)) ?? callbacks[0] ?? ARTICLE_CALLBACK;
}

/** @throws ConfigError if no one selector gives all of a field's values */
export function draftExamples(
  draft: SpiderDraft,
  examples: readonly LocatedExample[],
  byCallback: PagesByCallback,
  { optionNames }: SpiderBrief,
): void {
  for (const field of new Set(examples.map((example) => example.field))) {
    const ofField = examples.filter((example) => example.field === field);
    const first = ofField[0] as LocatedExample;
    const callback = callbackReading(first.profile, byCallback);
    const shown = ofField.map(({ profile, value }) => ({ ...profile, value }));
    const others = (byCallback.get(callback) ?? []).filter(({ page }) => !shown.some((one) => one.page === page));
    const bySelector = learnFromExamples(
      field,
      shown,
      others.map(({ page }) => page),
    );
    const learned = learnFromRecords(field, shown, others, bySelector) ?? bySelector;
    if (!learned)
      throw new ConfigError({
        key: optionNames.example,
        problem: `no one selector gives the values for "${field}"`,
        fix: "Give one value, exactly as its page shows it.",
      });
    const { directive, estimate } = learned;
    const fieldsPath = callback === ARTICLE_CALLBACK ? ["settings", "FIELDS"] : ["callbacks", callback, "extract"];
    const found = `a value like "${first.value}" on ${estimate.findings.alike} of ${others.length} other pages`;
    draft.set([...fieldsPath, field], directive, `It finds ${found}.`);
    const basis = [found, ...doubtsOf(estimate)].join("; ");
    const way = "css" in directive ? directive.css : `the record's ${directive.record}`;
    const choice = draft.addWeighedChoice(`${field}: ${way}`, estimate.confidence, basis);
    if (field === "content") draft.contentChoices.push(choice);
  }
}
