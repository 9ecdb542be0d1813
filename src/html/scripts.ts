// Superscripts and subscripts in plain text, where 10<sup>6</sup> must not read as 106.
import type { Element } from "domhandler";
import { firstText } from "./tree.ts";

export type ScriptTag = "sup" | "sub";

function formsOf(plain: string, forms: string): Map<string, string> {
  return new Map(Array.from(plain, (character, at) => [character, forms[at] as string]));
}

/** Only the characters that common fonts have. A comma parts the numbers of several footnotes. */
const UNICODE_FORMS = {
  sup: formsOf("0123456789+-−–=()n,", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ,"),
  sub: formsOf("0123456789+-−–=(),", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎,"),
};
const TEX_SIGNS = { sup: "^", sub: "_" };
const TRADEMARKS = new Map([
  ["TM", "™"],
  ["SM", "℠"],
]);

const SCRIPT_STYLE = /vertical-align\s*:\s*(super|sub)\b/i;
/** Longer text, or several words, is small print and no index. */
const MAX_SCRIPT_CHARS = 30;
const SEVERAL_WORDS = /\p{L}{2} \p{L}{2}/u;
/** Signs such as ® and †, and bracketed footnote marks, cannot be misread on the line. */
const CLEAR_ON_THE_LINE = /^(?:[^\p{L}\p{N}+−–-]*|\[.*\])$/u;
const ORDINAL_ENDING = /^\.?(?:st|nd|rd|th|e|è?res?|ers?|i?[eè]mes?|nde|de|ste|[oa]s?|[ºª]|-?[йяе])$/i;
const ENDS_IN_NUMERAL = /(?:\d\.?|\b[IVX]+)$/;
/** Abbreviations that end in raised letters, with a bar where those begin. */
const ABBREVIATION = /(?:^|\P{L})(?:M\|(?:mes?|lles?|gr|c|e|rs?)|[Nn]\.?\|(?:os?|º)|[DP]\|r|S\|te?|C\|ie)$/u;
const AMOUNT = /(\p{Sc} ?)?(\d[\d,.]*)( ?\p{Sc})?$/u;
const STARTS_WITH_CURRENCY = /^\s?\p{Sc}/u;

/** How much of the text before a script decides how it is read. */
export const BASE_CHARS = 20;

export function scriptTagOf({ name, attribs }: Element): ScriptTag | undefined {
  if (name === "sup" || name === "sub") return name;
  const place = name === "span" && attribs.style ? SCRIPT_STYLE.exec(attribs.style)?.[1] : undefined;
  if (place === undefined) return undefined;
  return place.toLowerCase() === "sub" ? "sub" : "sup";
}

/** A price's raised cents, with the decimal sign that the page leaves out. Nothing for any other superscript. */
function asCents(text: string, before: string, after: string): string | undefined {
  if (!/^[.,]?\d\d$/.test(text)) return undefined;
  const [, leadingSign, amount, trailingSign] = AMOUNT.exec(before) ?? [];
  if (amount === undefined || !(leadingSign || trailingSign || STARTS_WITH_CURRENCY.test(after))) return undefined;
  if (trailingSign || /[.,]$/.test(amount) || /^[.,]/.test(text)) return text;
  const hasCentsAlready = /[.,]\d\d?$/.test(amount);
  if (hasCentsAlready) return undefined;
  return (amount.includes(".") ? "," : ".") + text;
}

function endsWord(text: string, before: string): boolean {
  return (ORDINAL_ENDING.test(text) && ENDS_IN_NUMERAL.test(before)) || ABBREVIATION.test(`${before}|${text}`);
}

function inUnicode(text: string, tag: ScriptTag): string | undefined {
  const forms = Array.from(text.replace(/ ?([^\d ]) ?/g, "$1"), (character) => UNICODE_FORMS[tag].get(character));
  return forms.includes(undefined) ? undefined : forms.join("");
}

/**
 * How plain text writes a script: in Unicode's raised or lowered characters (10⁶, H₂O), or else as in TeX (x_max,
 * e^(-x/2)). `text` is the element's trimmed text, and `before` is the end of the text before it.
 */
export function scriptText(element: Element, tag: ScriptTag, text: string, before: string): string {
  if (text.length > MAX_SCRIPT_CHARS || SEVERAL_WORDS.test(text) || CLEAR_ON_THE_LINE.test(text)) return text;
  const after = firstText(element.next);
  const hasBase = /\S$/.test(before);
  if (tag === "sup") {
    const onTheLine = TRADEMARKS.get(text.toUpperCase()) ?? asCents(text, before, after);
    if (onTheLine !== undefined) return onTheLine;
    if (endsWord(text, before)) return text;
  }
  // A superscript can open a word, as in ¹⁴C or a footnote. A subscript that follows nothing is small print.
  const unicode = hasBase || tag === "sup" ? inUnicode(text, tag) : undefined;
  if (unicode !== undefined || !hasBase) return unicode ?? text;
  const isOneWord = /^(?:[\p{L}\p{N}]+|\([^()]*\))$/u.test(text) && !/^[\p{L}\p{N}]/u.test(after);
  return TEX_SIGNS[tag] + (isOneWord ? text : `(${text})`);
}
