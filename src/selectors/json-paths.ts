// Finds where a text stands in a JSON reply, or in the JSON that a page embeds, as the keys of a directive.
import type { Element } from "domhandler";
import type { Json } from "../core/article.ts";
import { isContainer, pathOf } from "../core/json-path.ts";
import { parseJson } from "../core/json-text.ts";
import { startOf } from "../core/well-formed.ts";
import { jsonRootsOf } from "../extract/fields/evaluate.ts";
import type { Page } from "../html/page.ts";
import { collapse, isText } from "../html/tree.ts";
import { embeddedJsonKey } from "../spider/json-source.ts";

export interface JsonFinding {
  /** Null if the file itself is JSON. */
  embedded_json: string | null;
  json_path: string;
  /** The value, cut short. */
  text: string;
}

const MAX_FINDINGS = 8;
const PREVIEW_CHARS = 200;
/** Each place is another search of the page. */
const MAX_PLACES = 200;

/** Shorter names are a minifier's. */
const ASSIGNED_NAME = /(?<![\w$.])([\w$][\w$.]{3,80})(?:["']\])?\s*=\s*(?=[[{]|JSON\.parse|["'][[{])/g;
const PLAIN_NAME = /^[\w-]+$/;
const STARTS_AS_JSON = /^\s*(?:\{\s*"|\[\s*[{"])/;

function placesInScript({ attribs: { id = "", type = "" }, children }: Element): string[] {
  if (/json/i.test(type)) return [PLAIN_NAME.test(id) ? id : `script[type=${JSON.stringify(type)}]`];
  const code = children.map((child) => (isText(child) ? child.data : "")).join("");
  return Array.from(code.matchAll(ASSIGNED_NAME), ([, name = ""]) => name);
}

function placesInAttributes({ attribs }: Element): string[] {
  const holders = Object.entries(attribs).filter(
    ([name, value]) => PLAIN_NAME.test(name) && STARTS_AS_JSON.test(value),
  );
  return holders.map(([name]) => `[${name}]::attr(${name})`);
}

/** Each value of `embedded_json` that may give something on this page. */
const placesOfJson = (page: Page) =>
  new Set([...page.named("script").flatMap(placesInScript), ...page.elements.flatMap(placesInAttributes)]);

function* holdersOf(wanted: string, value: Json, steps: string[] = []): Generator<{ steps: string[]; text: string }> {
  if (isContainer(value)) {
    for (const [key, inner] of Object.entries(value)) yield* holdersOf(wanted, inner, [...steps, key]);
    return;
  }
  const text = collapse(String(value ?? ""));
  if (text.toLowerCase().includes(wanted)) yield { steps, text };
}

function documentsIn(page: Page): { place: string | null; json: Json }[] {
  const own = parseJson(page.html);
  if (own !== undefined) return [{ place: null, json: own }];
  return [...placesOfJson(page)].slice(0, MAX_PLACES).flatMap((place) => {
    const source = embeddedJsonKey.safeParse(place).data;
    return source ? jsonRootsOf(page, page.document, source).map((json) => ({ place, json })) : [];
  });
}

/** The shortest values come first, since a field is more often the text itself than a paragraph that holds it. */
export function findInJson(page: Page, text: string): JsonFinding[] {
  const wanted = collapse(text).toLowerCase();
  const found = documentsIn(page).flatMap(({ place, json }) =>
    Array.from(holdersOf(wanted, json), (one) => ({ place, ...one })),
  );
  return found
    .sort((a, b) => a.text.length - b.text.length || a.steps.length - b.steps.length)
    .slice(0, MAX_FINDINGS)
    .map(({ place, steps, text }) => ({
      embedded_json: place,
      json_path: pathOf(steps),
      text: startOf(text, PREVIEW_CHARS),
    }));
}
