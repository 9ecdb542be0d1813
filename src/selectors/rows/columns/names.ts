// Names a column: by its header or label, else by its markup, else by the kind of its values.
import type { Element } from "domhandler";
import { classesOf } from "../../../html/tree.ts";
import { holdsForMost } from "../../counting.ts";
import { ancestorsOf } from "../../relatives.ts";
import { isGenerated, isLayoutName } from "../../steps.ts";
import { wordsOfName } from "../places.ts";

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
  [/\b(?:tags?)\b/, "tags"],
  [/\b(?:badges?|flag|ribbon)\b/, "badge"],
  [
    /\b(?:sku|location|address|salary|subtitle|score|rank|comments|duration|status|colou?r|discount|price|time)\b/,
    "$&",
  ],
];

/** Matches the classes that name a field, and so make good selectors. */
export const FIELD_WORDS =
  /title|name|headline|price|amount|desc|summary|excerpt|author|byline|brand|vendor|company|categor|date|stock|rating|review|tag|badge|sku|location|salary|score|link|image/i;

const EMPTY_WORD =
  /^(?:product|card|item|post|entry|article|field|views?|js|wrap|wrapper|container|inner|content|text|value|label|link|info|block|box|c|o|sr|only|visually|hidden|truncate|uppercase|inline|relative|absolute|undefined)$/;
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

function marksOf({ attribs }: Element): string[] {
  const marks = [attribs["data-testid"], attribs["data-test"], ...(attribs.class?.split(/\s+/) ?? [])];
  return marks.flatMap((mark) => (mark && !isLayoutName(mark) && !/[:[]/.test(mark) ? mark : []));
}

/** An element with many classes is styled by them, and not named. */
function nameOfClass(element: Element): string | undefined {
  const classes = classesOf(element);
  const named = classes.find((name) => name.includes("__")) ?? (classes.length === 1 ? classes[0] : undefined);
  if (!named || isGenerated(named) || isLayoutName(named) || /[\d:[]/.test(named)) return undefined;
  const words = wordsOfName(named.replace(/--.*/, "").replace(/.*__/, "")).split(" ");
  return (
    words
      .filter((word) => word.length > 2 && !EMPTY_WORD.test(word))
      .slice(-MAX_CLASS_WORDS)
      .join("_") || undefined
  );
}

/** `known` is a name that says what the value is. `other` is the site's own word, which may say less than its type. */
export function namesInMarkup(
  holder: Element,
  row: Element | undefined,
): { known?: string | undefined; other?: string | undefined } {
  const boxes = [holder, ...ancestorsOf(holder, NAMED_LEVELS, row).filter((outer) => outer !== row)];
  for (const box of boxes) {
    if (box.attribs.itemprop) return { known: nameOfHeading(box.attribs.itemprop) };
    // In `review-card__author`, only the end names the part.
    const words = wordsOfName(
      marksOf(box)
        .map((mark) => mark.replace(/^.*?__(?=[a-z-]{3,}$)/, ""))
        .join(" "),
    );
    for (const [pattern, name] of NAMES_BY_WORD) {
      const [word] = pattern.exec(words) ?? [];
      if (word) return { known: name.replace("$&", word) };
    }
    const own = box === holder ? nameOfClass(box) : undefined;
    if (own) return { other: own };
  }
  return { other: boxes.map(nameOfClass).find(Boolean) };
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
