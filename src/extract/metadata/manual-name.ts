// A manual's pages have its name in their <title>, in forms that no site declares as its own name.
import type { Page } from "../../html/page.ts";
import { essence } from "../words.ts";
import { documentTitle, MAX_TITLE_CHARS, SEPARATOR } from "./headline.ts";
import { isSiteName } from "./site.ts";

const KIND = "(?:documentation|docs|(?:reference |user'?s? )?manual|handbook|dokumentation|handbuch|API)";
/** It ends in what it is, or in its version. */
const MANUAL_NAME = new RegExp(String.raw`\S (?:${KIND}|\(?version \d[\w.]*\)?|v?\d+\.\d+\.\d+)$`, "i");
const ONLY_NAME = new RegExp(String.raw`^(\S+(?: v?\d[\w.]*)?) ${KIND}$`, "i");
const MAX_NAME_CHARS = 50;

interface ManualTitle {
  /** The ways in which the page may write the manual's name, as essences. */
  names: string[];
  /** The rest of the title. */
  page?: string;
}

function placeOfHeading(page: Page, text: string): number {
  const wanted = essence(text);
  return page.blocks.findIndex((block) => block.kind === "heading" && essence(block.text) === wanted);
}

/** A book may have its name as a heading, but then above the chapter's own. Any other heading is the page's title. */
function isManualName(page: Page, name: string, rest: string): boolean {
  if (isSiteName(page, rest)) return false;
  const namePlace = placeOfHeading(page, name);
  if (namePlace < 0) return MANUAL_NAME.test(name);
  return name.length < MAX_NAME_CHARS && namePlace < placeOfHeading(page, rest);
}

function readManualTitle(page: Page): ManualTitle {
  const title = documentTitle(page).slice(0, MAX_TITLE_CHARS);
  const last = [...title.matchAll(SEPARATOR)].at(-1);
  const splits = [
    last ? [title.slice(0, last.index), title.slice(last.index + last[0].length)] : [],
    /^(.+?) \(((?:[^()]|\([^()]*\))+)\)$/.exec(title)?.slice(1) ?? [],
    /^(.+?) \[([^[\]]+)\]$/.exec(title)?.slice(1) ?? [],
    /^(.+): (.+ reference manual)$/i.exec(title)?.slice(1) ?? [],
    /^(\S+ manual) - (.+)$/i.exec(title)?.slice(1).reverse() ?? [],
    /^([^:]+ manual): (.+)$/i.exec(title)?.slice(1).reverse() ?? [],
  ];
  for (const [rest, name] of splits)
    if (rest && name && isManualName(page, name, rest)) return { names: [essence(name)], page: rest };
  // "Writing documentation" is a page's own title, which its heading repeats.
  const product = ONLY_NAME.exec(title)?.[1];
  const isOnlyName = product !== undefined && placeOfHeading(page, product) >= 0 && placeOfHeading(page, title) < 0;
  return { names: isOnlyName && page.named("h1").length > 1 ? [essence(title), essence(product)] : [] };
}

/** "Sockets (Kettle 2.1 Manual)" without the manual's name. */
export const titleInManual = (page: Page) => page.derive(readManualTitle).page;

/** Whether the text is the manual's name, or the whole `<title>` that ends in it. */
export function hasManualName(page: Page, text: string): boolean {
  const { names, page: rest } = page.derive(readManualTitle);
  return names.includes(essence(text)) || (rest !== undefined && text === documentTitle(page));
}
