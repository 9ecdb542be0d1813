// Names a column: by its header or label, else by its markup, else by the kind of its values.
import type { Element } from "domhandler";
import { classesOf } from "../../../html/tree.ts";
import { holdsForMost } from "../../counting.ts";
import { ancestorsOf } from "../../relatives.ts";
import { isGenerated, isLayoutName } from "../../steps.ts";
import { marksOf, wordsOfName } from "../places.ts";

/** What sites call the parts of a card, and the name that each gets. */
const NAMES_BY_WORD: [RegExp, string][] = [
  [/\b(?:description|desc|summary|excerpt|snippet|dek|abstract|blurb)\b/, "description"],
  [/\b(?:authors?|byline)\b/, "author"],
  [/\b(?:brand|vendor|manufacturer)\b/, "brand"],
  [/\b(?:company|employer)\b/, "company"],
  [/\b(?:category|categories|cat|rubric|kicker|eyebrow|topic)\b/, "category"],
  [/\b(?:date|published|pubdate|timestamp)\b/, "date"],
  [/\b(?:availability|stock)\b/, "availability"],
  [/\b(?:reviews?)\b/, "reviews"],
  [/\b(?:rating|stars)\b/, "rating"],
  [/\b(?:badges?|flag|ribbon)\b/, "badge"],
  [/\b(?:sku|location|address|salary|subtitle|score|rank|comments|duration|status|discount)\b/, "$&"],
  [/\btags?$/, "tags"],
];

/** Matches the classes that name a field, and so make good selectors. */
export const FIELD_WORDS =
  /title|name|headline|price|amount|desc|summary|excerpt|author|byline|brand|vendor|company|categor|date|stock|rating|review|tag|badge|sku|location|salary|score|link|image/i;

const EMPTY_WORD =
  /^(?:product|card|item|post|entry|article|field|views?|js|wrap|wrapper|container|inner|content|text|value|label|link|name|listing|info|block|box|c|o|sr|only|visually|hidden|truncate|uppercase|inline|relative|absolute|undefined)$/;
const NAMED_LEVELS = 2;
const MAX_NAME_WORDS = 5;
const MAX_CLASS_WORDS = 2;
const DESCRIPTION_CHARS = 70;
const SIGN_NAMES: Record<string, string> = { "#": "number", "%": "percent" };

/** `Release date (UTC) [1]` gives `release_date_utc`. */
export function nameOfHeading(heading: string): string {
  const spelt = heading.replace(/\[[^\]]{0,12}\]/g, "").replace(/[#%]/g, (sign) => ` ${SIGN_NAMES[sign]} `);
  return wordsOfName(spelt).split(" ").slice(0, MAX_NAME_WORDS).join("_");
}

/** The words of a class that name the part: in `review-card__author--short`, only `author`. */
function partWordsOf(mark: string): string[] {
  const own = mark.replace(/__(?=.*[A-Z\d])[\w-]{5}$/, "").replace(/^.*__/, "");
  // Drupal joins its names by `--`, where others put a variety after it.
  const isJoined = /^field--name|--.*--/.test(own);
  const words = wordsOfName(own.replace(isJoined ? /.*--/ : /--.*/, "")).split(" ");
  return words.filter((word) => word.length > 2 && !EMPTY_WORD.test(word));
}

const namesSomething = (mark: string) => !isLayoutName(mark) && !/[:[]/.test(mark);

/** What the last of a class's words says comes first, since `company-location` is a location. */
function knownNameOf(element: Element): string | undefined {
  const { itemprop } = element.attribs;
  if (itemprop) return nameOfHeading(itemprop);
  const marks = marksOf(element).filter(namesSomething).map(partWordsOf);
  for (const words of [...marks.map((mark) => mark.at(-1) ?? ""), ...marks.map((mark) => mark.join(" "))]) {
    const [pattern, name] = NAMES_BY_WORD.find(([known]) => known.test(words)) ?? [];
    if (pattern && name) return name.replace("$&", pattern.exec(words)?.[0] ?? "");
  }
  return undefined;
}

/** An element with many classes is styled by them, and not named. */
function siteNameOf(element: Element): string | undefined {
  const classes = classesOf(element);
  const forTests = marksOf(element)[classes.length];
  const named =
    forTests ?? classes.find((name) => name.includes("__")) ?? (classes.length === 1 ? classes[0] : undefined);
  const words = named && namesSomething(named) ? partWordsOf(named).slice(-MAX_CLASS_WORDS) : [];
  const isHash = words.some((word) => /\d/.test(word)) || (!named?.includes("__") && isGenerated(named ?? ""));
  return isHash ? undefined : words.join("_") || undefined;
}

export interface NamesInMarkup {
  /** One of the names that many sites use, such as `author`. */
  known?: string | undefined;
  /** The site's own word, which may say less than the value's type does. */
  other?: string | undefined;
}

export function namesInMarkup(holder: Element, row: Element | undefined): NamesInMarkup {
  const own = { known: knownNameOf(holder), other: siteNameOf(holder) };
  if (own.known ?? own.other) return own;
  const boxes = ancestorsOf(holder, NAMED_LEVELS, row).filter((outer) => outer !== row);
  return { known: boxes.map(knownNameOf).find(Boolean), other: boxes.map(siteNameOf).find(Boolean) };
}

export const nameOfTexts = (values: readonly string[]) =>
  holdsForMost(values.filter(Boolean), ({ length }) => length > DESCRIPTION_CHARS) ? "description" : "text";

/** Gives each name once: `text`, then `text_2`. */
export function nameGiver(taken: Iterable<string> = []): (wish: string) => string {
  const given = new Set(taken);
  return (wish) => {
    // An object puts keys of digits first, which would change the order of the columns.
    const stem = /^\d+$/.test(wish) ? `column_${wish}` : wish;
    let name = stem;
    for (let count = 2; given.has(name); count++) name = `${stem}_${count}`;
    given.add(name);
    return name;
  };
}
