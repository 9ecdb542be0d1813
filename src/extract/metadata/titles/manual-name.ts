// Finds a manual's name in the <title> of its pages. Manuals declare no site name, so it is told by its form.
import type { Page } from "../../../html/page.ts";
import { matchesOf } from "../../matches.ts";
import { essence } from "../../words.ts";
import { documentTitle, MAX_TITLE_CHARS, SEPARATOR } from "../headline.ts";
import { isSiteName } from "../site.ts";

const KIND = "(?:documentation|docs|(?:reference |user'?s? )?manual|handbook|dokumentation|handbuch|API)";
/** A manual's name ends in a word such as "documentation", or in a version. */
const MANUAL_NAME = new RegExp(String.raw`\S (?:${KIND}|\(?version \d[\w.]*\)?|v?\d+\.\d+\.\d+)$`, "i");
/** A `<title>` such as "Kettle 2.1 documentation", with the product as the group. */
const ONLY_NAME = new RegExp(String.raw`^(\S+(?: v?\d[\w.]*)?) ${KIND}$`, "i");
const MAX_NAME_CHARS = 50;

/** The ways of joining the manual's `name` to the `rest`, besides a separator such as a dash. */
const TITLE_FORMS = [
  /^(?<rest>.+?) \((?<name>(?:[^()]|\([^()]*\))+)\)$/,
  /^(?<rest>.+?) \[(?<name>[^[\]]+)\]$/,
  /^(?<rest>.+): (?<name>.+ reference manual)$/i,
  /^(?<name>\S+ manual) - (?<rest>.+)$/i,
  /^(?<name>[^:]+ manual): (?<rest>.+)$/i,
];

interface ManualTitle {
  /** The ways in which the page may write the manual's name, as essences. */
  names: string[];
  /** The `<title>` without the name. */
  rest?: string;
}

const readHeadingEssences = ({ blocks }: Page) =>
  blocks.map(({ kind, text }) => (kind === "heading" ? essence(text) : undefined));

const placeOfHeading = (page: Page, text: string) => page.derive(readHeadingEssences).indexOf(essence(text));

/** If the page shows `name` as a heading, it is the manual's name only when it stands above the chapter's heading. */
function isManualName(page: Page, name: string, rest: string): boolean {
  if (isSiteName(page, rest)) return false;
  const namePlace = placeOfHeading(page, name);
  if (namePlace < 0) return MANUAL_NAME.test(name);
  return name.length < MAX_NAME_CHARS && namePlace < placeOfHeading(page, rest);
}

function splitAtLastSeparator(title: string): { rest?: string; name?: string } {
  const last = matchesOf(SEPARATOR, title).at(-1);
  return last ? { rest: title.slice(0, last.index), name: title.slice(last.index + last[0].length) } : {};
}

/** Some manuals give every page the same `<title>`, and show the product's name as an `<h1>` above the page's own. */
function namesInSharedTitle(page: Page, title: string): string[] {
  const product = ONLY_NAME.exec(title)?.[1];
  if (product === undefined || page.named("h1").length <= 1) return [];
  // "Writing documentation" has the same form, but is a page's own title, which its heading repeats whole.
  const showsOnlyProduct = placeOfHeading(page, product) >= 0 && placeOfHeading(page, title) < 0;
  return showsOnlyProduct ? [essence(title), essence(product)] : [];
}

function readManualTitle(page: Page): ManualTitle {
  const title = documentTitle(page).slice(0, MAX_TITLE_CHARS);
  const splits = [splitAtLastSeparator(title), ...TITLE_FORMS.map((form) => form.exec(title)?.groups ?? {})];
  for (const { rest, name } of splits) {
    if (rest && name && isManualName(page, name, rest)) return { names: [essence(name)], rest };
  }
  return { names: namesInSharedTitle(page, title) };
}

/** "Sockets (Kettle 2.1 Manual)" without the manual's name. */
export const titleInManual = (page: Page) => page.derive(readManualTitle).rest;

/** Whether the text is the manual's name, or the whole `<title>` that ends in it. */
export function hasManualName(page: Page, text: string): boolean {
  const { names, rest } = page.derive(readManualTitle);
  return (names.length > 0 && names.includes(essence(text))) || (rest !== undefined && text === documentTitle(page));
}
