import type { Json } from "../../core/article.ts";
import type { Path } from "../../core/difference.ts";
import { runChain } from "../../extract/chain.ts";
import { headlineOf } from "../../extract/metadata/headline.ts";
import type { Page } from "../../html/page.ts";
import type { Example } from "../../selectors/choose.ts";
import { customExample, customValue, wordsFor } from "../../selectors/custom-fields.ts";
import { isSameDay, likeness } from "../../selectors/likeness.ts";
import type { Settings } from "../../spider/settings.ts";
import { storedName } from "../health/marks.ts";
import { judge, type Mending, relearn, repaired, unverified } from "./mend.ts";

export interface KnownValue {
  page: Page;
  wanted: Json;
  /** The stored one, which `custom` leaves out of the content. */
  title: string | null;
}

const MIN_PAGES_FOR_FALLBACK = 3;

/** Whether the page's own metadata, which `custom` uses for a field without a selector, gives the stored values. */
function fallbackAgrees(field: string, known: KnownValue[], settings: Settings): boolean {
  const generic: Settings = { ...settings, EXTRACTOR_ORDER: ["text"], MIN_CONTENT_CHARS: 0, REJECT_WALLS: false };
  return known.every(({ page, wanted }) => {
    const value = runChain({ fetched: page }, generic).article?.[storedName(field) as "title"];
    return field === "date" ? isSameDay(value ?? "", String(wanted)) : likeness(value, wanted) === 1;
  });
}

export function mendCustomSelector(path: Path, field: string, known: KnownValue[], settings: Settings): Mending {
  const selector = settings.CUSTOM_SELECTORS[field];
  const readings = known.map(({ page, wanted }) => ({
    wanted,
    given: customValue(field, selector?.select(page.document, 1)[0], page),
  }));
  const mending = judge(path, storedName(field), readings);
  if (mending.state === "working") return mending;
  const values = known.map(({ wanted }) => wanted);
  const examples = known.map(({ page, wanted }) =>
    customExample(page, field, wanted === null ? null : String(wanted), { boilerplate: settings.SITE_BOILERPLATE }),
  );
  const texts = known.flatMap(({ page, wanted, title }, index) =>
    field === "content" && wanted !== null
      ? {
          example: examples[index] as Example,
          wanted: String(wanted),
          leftOut: [title ?? "", headlineOf(page).title, ...settings.SITE_BOILERPLATE.map(({ text }) => text)],
        }
      : [],
  );
  const { learned, misfit } = relearn(examples, values, wordsFor(field, selector?.source), texts);
  if (learned) return repaired(mending, [{ path, after: learned.css }], learned, values);
  const filled = known.filter(({ wanted }) => wanted !== null);
  const canDoWithout =
    ["title", "author", "date"].includes(field) &&
    filled.length >= MIN_PAGES_FOR_FALLBACK &&
    fallbackAgrees(field, filled, settings);
  return canDoWithout
    ? repaired(
        mending,
        [{ path, after: undefined }],
        { learned_from: 0, checked_on: filled.length, agreed: filled.length },
        values,
      )
    : unverified(mending, examples, values, misfit);
}
