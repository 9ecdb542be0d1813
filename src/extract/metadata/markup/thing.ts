// One view of what a page declares with schema.org, whichever syntax it is written in. Values are read on demand.
import type { Element } from "domhandler";
import { Page } from "../../../html/page.ts";
import { writeText } from "../../write/text.ts";
import { plainText } from "./json-ld.ts";

export type MarkupOrigin = "json-ld" | "microdata" | "rdfa";
export type PlainValue = string | number | boolean;

/** One value of a property. */
export interface Statement {
  /** As written. A string may hold HTML. */
  readonly value: Thing | PlainValue;
  /** The element that has the property, for microdata and RDFa. */
  readonly element?: Element;
}

/** A product, an offer, a person: anything with properties. Things may refer to each other in a circle. */
export interface Thing {
  readonly origin: MarkupOrigin;
  /** Without their vocabulary, as in `Product`. */
  readonly types: readonly string[];
  /** The element that opens the thing, for microdata and RDFa. */
  readonly element?: Element;
  statements(property: string): Statement[];
}

const ESCAPED_END_TAG = /&lt;\/\w+&gt;/;
const BLOCK_MARKUP = /<\/(?:p|li|div|h\d)>|<br/i;
/** As in `https://schema.org/InStock`. */
const VOCABULARY_PREFIX = /^https?:\/\/schema\.org\//;
/** What stands for a thing where a plain value is wanted. */
const NAMING_PROPERTIES = ["name", "@value", "url"];
/** A name may be a thing in turn, and even the thing that it names. */
const MAX_NAMING_DEPTH = 5;

export const isThing = (value: Thing | PlainValue): value is Thing => typeof value === "object";

export const isOfType = (thing: Thing, type: RegExp) => thing.types.some((name) => type.test(name));

/** The names in a list of types such as `https://schema.org/Product schema:Book`. */
export function typeNames(written: string): string[] {
  if (/^\w+$/.test(written)) return [written];
  return written.split(/\s+/).flatMap((type) => type.split(/[/:#]/).findLast(Boolean) ?? []);
}

/** Descriptions are often HTML, and sometimes escaped HTML. Their paragraphs stay apart. */
export function withoutMarkup(value: string): string {
  const markup = ESCAPED_END_TAG.test(value) ? plainText(value) : value;
  return BLOCK_MARKUP.test(markup) ? writeText(new Page(markup).blocks) : plainText(markup);
}

/** A value without markup. A thing gives its name. Undefined if that leaves nothing. */
export function plainValue(value: Thing | PlainValue, depth = 0): PlainValue | undefined {
  if (typeof value === "string") return withoutMarkup(value).replace(VOCABULARY_PREFIX, "") || undefined;
  if (!isThing(value)) return value;
  if (depth >= MAX_NAMING_DEPTH) return undefined;
  for (const property of NAMING_PROPERTIES) {
    const [naming] = value.statements(property);
    if (naming) return plainValue(naming.value, depth + 1);
  }
  return undefined;
}

/** The things among a property's values, such as a product's `offers`. */
export function thingsAt(thing: Thing, property: string): Thing[] {
  return thing
    .statements(property)
    .map(({ value }) => value)
    .filter(isThing);
}

/** A property's values as plain text. */
export function textsAt(thing: Thing, property: string): string[] {
  return thing.statements(property).flatMap(({ value }) => plainValue(value)?.toString() ?? []);
}

/** The first text that any of these properties has. */
export function textAt(thing: Thing, ...properties: string[]): string | undefined {
  for (const property of properties) {
    for (const { value } of thing.statements(property)) {
      const plain = plainValue(value);
      if (plain !== undefined) return String(plain);
    }
  }
  return undefined;
}
