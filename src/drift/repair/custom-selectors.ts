// Mends an article's `CUSTOM_SELECTORS`.
import type { Path } from "../../core/difference.ts";
import { runChain } from "../../extract/chain.ts";
import { headlineOf } from "../../extract/metadata/headline.ts";
import type { SelectorExample } from "../../selectors/choose.ts";
import { customExample, customValue, wordsFor } from "../../selectors/custom-fields.ts";
import type { KnownText } from "../../selectors/fit.ts";
import { isSameDay, likeness } from "../../selectors/likeness.ts";
import type { Settings } from "../../spider/settings.ts";
import { type Spider, settingPath } from "../../spider/spider.ts";
import { type ItemMark, storedName } from "../health/marks.ts";
import { checkedOn, judgeSelector, type Mending, MIN_PAGES_TO_VERIFY, repaired } from "./mending.ts";
import { relearn, unverified } from "./relearn.ts";
import { FIELDS_WITH_FALLBACK, type KnownValue, knownValues, type StoredKind } from "./witnesses.ts";

/** Without its title and its content, the `custom` extractor gives no article. */
export const isRequired = ({ path }: Mending) => path.at(-1) === "title" || path.at(-1) === "content";

/** Whether the page's own metadata, which `custom` uses for a field without a selector, gives the stored values. */
function fallbackAgrees(field: string, filled: KnownValue[], settings: Settings): boolean {
  if (!["title", "author", "date"].includes(field) || filled.length < MIN_PAGES_TO_VERIFY) return false;
  const generic: Settings = { ...settings, EXTRACTOR_ORDER: ["text"], MIN_CONTENT_CHARS: 0, REJECT_WALLS: false };
  return filled.every(({ page, wanted }) => {
    const value = runChain({ fetched: page }, generic).article?.[storedName(field) as "title"];
    return field === "date" ? isSameDay(value ?? "", String(wanted)) : likeness(value, wanted) === 1;
  });
}

/** The stored texts, each with what the content's element may hold beyond it. */
function contentTexts(known: KnownValue[], examples: SelectorExample[], settings: Settings): KnownText[] {
  const boilerplate = settings.SITE_BOILERPLATE.map(({ text }) => text);
  return known.flatMap(({ page, wanted, title }, index) => {
    if (wanted === null) return [];
    const leftOut = [title ?? "", headlineOf(page).title, ...boilerplate];
    return { example: examples[index] as SelectorExample, wanted: String(wanted), leftOut };
  });
}

function mendCustomSelector(path: Path, field: string, known: KnownValue[], settings: Settings): Mending {
  const selector = settings.CUSTOM_SELECTORS[field];
  const readings = known.map(({ page, wanted }) => ({
    wanted,
    given: customValue(field, selector?.select(page.document, 1)[0], page),
  }));
  const mending = judgeSelector(path, storedName(field), readings);
  if (mending.state === "working") return mending;

  const values = known.map(({ wanted }) => wanted);
  const examples = known.map(({ page, wanted }) =>
    customExample(page, field, wanted === null ? null : String(wanted), { boilerplate: settings.SITE_BOILERPLATE }),
  );
  const texts = field === "content" ? contentTexts(known, examples, settings) : [];
  const { learned, misfit } = relearn(examples, values, wordsFor(field, selector?.source), texts);
  // The element may hold more than was stored, such as the site's boilerplate, and still be the right one.
  if (learned && learned.css === selector?.source) return { ...mending, state: "working", misleads: false, fault: "" };
  if (learned) return repaired(mending, [{ path, after: learned.css }], learned, values);

  const filled = known.filter(({ wanted }) => wanted !== null);
  if (fallbackAgrees(field, filled, settings))
    return repaired(mending, [{ path, after: undefined }], checkedOn(filled.length), values);
  return unverified(mending, examples, values, misfit);
}

/**
 * A broken selector that stands in the way of the others' repairs. While a required one is broken, they are of no use.
 * And a repair that makes `custom` win again would let a misleading one replace the fallback's right value.
 */
function findBlocker(mendings: Mending[]): Mending | undefined {
  const winsAgain = mendings.some((one) => one.state === "repaired" && !one.misleads && isRequired(one));
  return mendings.find((one) => one.state === "unverified" && (isRequired(one) || (one.misleads && winsAgain)));
}

function heldBack(mending: Mending, blocker: Mending): Mending {
  const fault = `${mending.fault}, and waits for the selector for ${blocker.path.at(-1)}`;
  return { ...mending, state: "unverified", edits: [], evidence: undefined, fault };
}

export function mendCustomSelectors({ settings, recipe: [definition] }: Spider, articles: StoredKind): Mending[] {
  if (!settings.EXTRACTOR_ORDER.includes("custom")) return [];
  const fromSelectors = articles.witnesses.filter(({ past }) => past.values.source === "custom");
  // Items from a fallback will do when there is nothing better: a selector that gives what it gave loses nothing.
  const witnesses = fromSelectors.length >= MIN_PAGES_TO_VERIFY ? fromSelectors : articles.witnesses;
  const markOf = (name: string): ItemMark => {
    const hadSelector = fromSelectors.some(({ past }) => past.marks.has(`selector:${name}`));
    return FIELDS_WITH_FALLBACK.includes(name) && hadSelector ? `selector:${name}` : `field:${name}`;
  };
  // An entry of FIELDS wins over the selector of the same field.
  const fields = Object.keys(settings.CUSTOM_SELECTORS).filter(
    (field) => !Object.hasOwn(settings.FIELDS, storedName(field)),
  );
  const mendings = fields.map((field) => {
    const path = [...settingPath(definition, "CUSTOM_SELECTORS"), field];
    const known = knownValues(markOf(storedName(field)), { ...articles, witnesses });
    return mendCustomSelector(path, field, known, settings);
  });
  const blocker = findBlocker(mendings);
  return mendings.map((mending) => (blocker && mending.state === "repaired" ? heldBack(mending, blocker) : mending));
}
