// The data that a page carries for its scripts: in a script of its own, in an attribute, or assigned to a variable.
import type { Element } from "domhandler";
import type { Json } from "../../../core/article.ts";
import { isContainer } from "../../../core/json-path.ts";
import { parseJson } from "../../../core/json-text.ts";
import type { Match } from "../../../html/match.ts";
import type { Page } from "../../../html/page.ts";
import { isElement, isText } from "../../../html/tree.ts";
import { isLinkedData } from "./json-ld.ts";
import { readScriptValue } from "./script-value.ts";

/** What once hid a script from old browsers, and still guards JSON on some sites. */
const OPENING_GUARD = /^\s*(?:<!--|(?:\/\/\s*)?<!\[CDATA\[)/;
const ASSIGNS_DATA = /(?<![=!<>])=\s*(?=[[{]|JSON\.parse)/g;

function textIn({ children }: Element): string {
  const [only] = children;
  if (only && children.length === 1 && isText(only)) return only.data;
  const pieces = children.map((child) => {
    if (isElement(child)) return textIn(child);
    return isText(child) ? child.data : "";
  });
  return pieces.join("");
}

/** The JSON that an element's text, or an attribute's value, consists of. It may be written as a script would. */
export function jsonOfMatch(match: Match): Json | undefined {
  const text = typeof match === "string" ? match : textIn(match);
  const strict = parseJson(text);
  if (strict !== undefined) return strict;
  const { value } = readScriptValue(text.replace(OPENING_GUARD, "").replace(/-->\s*$/, ""), 0);
  return isContainer(value) ? value : undefined;
}

/** The search goes on from where each reading stopped, so no part of a script is read twice. */
function valuesAfter(assignment: RegExp, script: string): Json[] {
  const values: Json[] = [];
  const search = new RegExp(assignment);
  while (search.test(script)) {
    const { value, end } = readScriptValue(script, search.lastIndex);
    if (value !== undefined) values.push(value);
    search.lastIndex = end;
  }
  return values;
}

/** Some sites assign the JSON's text, and parse it later. */
function unwrapped(value: Json): Json {
  const inner = typeof value === "string" ? parseJson(value) : undefined;
  return isContainer(inner) ? (inner as Json) : value;
}

function readNamed(page: Page, name: string): Json[] {
  const variable = name.replace(/^window\./, "");
  const escaped = variable.replace(/[^\w]/g, "\\$&");
  const assignment = new RegExp(String.raw`(?<![\w$])${escaped}(?:["']\])?\s*=(?![=>])`, "g");
  return page.named("script").flatMap((script) => {
    const own = script.attribs.id === name ? jsonOfMatch(script) : undefined;
    return (own === undefined ? valuesAfter(assignment, textIn(script)) : [own]).map(unwrapped);
  });
}

const newCache = () => new Map<string | Element, Json[]>();

function remembered(page: Page, key: string | Element, read: () => Json[]): Json[] {
  const cache = page.derive(newCache);
  const values = cache.get(key) ?? read();
  cache.set(key, values);
  return values;
}

/** The JSON of the script with this id, and each value that a script assigns to a variable of this name. */
export function namedJson(page: Page, name: string): Json[] {
  return remembered(page, name, () => readNamed(page, name));
}

function readScript(script: Element, text: string): Json[] {
  const own = /json/i.test(script.attribs.type ?? "") ? jsonOfMatch(script) : undefined;
  return own === undefined ? valuesAfter(ASSIGNS_DATA, text) : [own];
}

/** All the data in the scripts that `isWanted` accepts, but for JSON-LD. The other scripts are not parsed. */
export function embeddedJson(page: Page, isWanted: (text: string, script: Element) => boolean): Json[] {
  const wanted = page.named("script").filter((script) => !isLinkedData(script) && isWanted(textIn(script), script));
  return wanted.flatMap((script) => remembered(page, script, () => readScript(script, textIn(script))));
}
