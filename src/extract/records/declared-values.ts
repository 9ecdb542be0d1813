// Plain values from the properties that several kinds of record have in common.
import type { Origin } from "../../core/article.ts";
import { numberIn } from "../../core/numbers.ts";
import { readBlocks } from "../../html/blocks.ts";
import { Page } from "../../html/page.ts";
import { collapse } from "../../html/tree.ts";
import { findDate } from "../metadata/date-text/find-date.ts";
import { plainText } from "../metadata/markup/json-ld.ts";
import { declaredLanguage } from "../metadata/markup/meta-tags.ts";
import { isThing, plainValue, type Thing, textAt, textsAt, withoutMarkup } from "../metadata/markup/thing.ts";
import { writeText } from "../write/text.ts";

const ADDRESS_PARTS = ["streetAddress", "addressLocality", "addressRegion", "postalCode", "addressCountry"];
const CURRENCY_CODE = /^[A-Z]{3}$/;
const BLOCK_NAMES = "p|br|li|ul|ol|div|h[1-6]|table|tr|td";
const TAG_CONTENT = String.raw`/?(?:${BLOCK_NAMES}|a|b|i|u|em|strong|span|sup|sub|img|font)(?:[\s/][^<>]{0,1000}?)?`;
const TAG = new RegExp(`<${TAG_CONTENT}>`, "i");
const BLOCK_TAG = new RegExp(String.raw`<(?:${BLOCK_NAMES})\b`, "i");
const ESCAPED_TAG = new RegExp(`&lt;(${TAG_CONTENT})&gt;`, "gi");
const ESCAPED_ENTITY = /&amp;(?=#?\w{2,8};)/g;

function joined(texts: readonly (string | undefined)[], separator: string): string | null {
  return [...new Set(texts.filter(Boolean))].join(separator) || null;
}

export const namesAt = (thing: Thing, property: string) => joined(textsAt(thing, property), ", ");

export function dateAt(page: Page, thing: Thing, property: string): string | null {
  return findDate(textAt(thing, property) ?? "", declaredLanguage(page)) ?? null;
}

/** schema.org asks for a decimal point, but `45.000` is how much of Europe writes a salary, and no price has three decimals. */
export function amountAt(thing: Thing, property: string): number | null {
  const [statement] = thing.statements(property);
  const value = statement && plainValue(statement.value);
  return typeof value === "number" ? value : numberIn(String(value ?? ""));
}

export function currencyAt(thing: Thing, ...properties: string[]): string | null {
  const code = textAt(thing, ...properties)?.toUpperCase() ?? "";
  return CURRENCY_CODE.test(code) ? code : null;
}

/** The lines of a string that may be plain text or HTML, and may have been escaped once too often. */
export function linesOfMarkup(written: string): string[] {
  const text = written.replace(ESCAPED_ENTITY, "&").replace(ESCAPED_TAG, "<$1>");
  if (!TAG.test(text)) return text.split(/[\r\n]+/).flatMap((line) => plainText(line) || []);
  // Where tags break no line, the line breaks are the author's.
  const html = BLOCK_TAG.test(text) ? text : text.replaceAll("\n", "<br>");
  return new Page(html).blocks.flatMap((block) => block.text.split("\n")).filter(Boolean);
}

/** With its paragraphs and lists kept apart. */
export function descriptionOf(thing: Thing): string | null {
  const [statement] = thing.statements("description");
  if (!statement) return null;
  const { element, value } = statement;
  if (element && element.attribs.content === undefined) return writeText(readBlocks(element)) || null;
  if (typeof value !== "string") return textAt(thing, "description") ?? null;
  return linesOfMarkup(value).join("\n") || null;
}

const addressPartsOf = (address: Thing) => ADDRESS_PARTS.map((part) => textAt(address, part));

function placeLine(place: Thing): string | undefined {
  const address = place.statements("address")[0]?.value ?? place;
  const parts = isThing(address) ? addressPartsOf(address) : [collapse(withoutMarkup(String(address)))];
  return joined([textAt(place, "name"), ...parts], ", ") ?? textAt(place, "url");
}

export function placesAt(thing: Thing, property: string): string | null {
  const lines = thing
    .statements(property)
    .map(({ value }) => (isThing(value) ? placeLine(value) : plainValue(value)?.toString()));
  return joined(lines, "; ");
}

/** The provenance of fields that were all read in one place. */
export function provenanceOf<Fields extends object>(fields: Fields, origin: Origin) {
  const origins = Object.entries(fields).map(([name, value]) => [name, value === null ? null : origin]);
  return Object.fromEntries(origins) as Record<keyof Fields, Origin | null>;
}
