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

/** A book's name is a heading of every page, above the chapter's own. */
function standsAbove(page: Page, name: string, chapter: string): boolean {
  const placeOf = (text: string) => page.blocks.findIndex((block) => block.kind === "heading" && block.text === text);
  const namePlace = placeOf(name);
  return namePlace >= 0 && namePlace < placeOf(chapter) && name.length < MAX_NAME_CHARS;
}

function readManualTitle(page: Page): ManualTitle {
  const title = documentTitle(page).slice(0, MAX_TITLE_CHARS);
  const last = [...title.matchAll(SEPARATOR)].at(-1);
  const splits = [
    last ? [title.slice(0, last.index), title.slice(last.index + last[0].length)] : [],
    /^(.+?) \(((?:[^()]|\([^()]*\))+)\)$/.exec(title)?.slice(1) ?? [],
    /^(.+): (.+ reference manual)$/i.exec(title)?.slice(1) ?? [],
  ];
  for (const [rest, name] of splits)
    if (rest && name && !isSiteName(page, rest) && (MANUAL_NAME.test(name) || standsAbove(page, name, rest)))
      return { names: [essence(name)], page: rest };
  const [name, product] = ONLY_NAME.exec(title) ?? [];
  return { names: name && product ? [essence(name), essence(product)] : [] };
}

/** "Sockets (Kettle 2.1 Manual)" without the manual's name. */
export const titleInManual = (page: Page) => page.derive(readManualTitle).page;

/** Whether the text is the manual's name, or the whole `<title>` that ends in it. */
export function hasManualName(page: Page, text: string): boolean {
  const { names, page: rest } = page.derive(readManualTitle);
  return names.includes(essence(text)) || (rest !== undefined && text === documentTitle(page));
}
