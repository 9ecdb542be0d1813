// How often `new --rows` finds the right rows on labelled pages. LISTING_LABELS names a folder of JSON files, each
// like {"url": "https://…", "html": "page.html.gz", "lists": [["first row's text", …]]}. `html` counts from
// that folder. A page with several equal lists has each of them, and a page that should be refused has none.
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import { atLeast, built, type Verdict } from "./harness.ts";

const { Page } = await built("html/page.js");
const { matchText } = await built("html/match.js");
const { chooseList } = await built("selectors/rows/choose-list.js");

interface ListingLabel {
  url: string;
  html: string;
  /** Each list that is right, as the texts of its rows. */
  lists: string[][];
}

interface PageScore {
  isRight: boolean;
  isExact: boolean;
  /** Undefined for a refusal. */
  confidence: number | undefined;
}

const CONFIDENCE_BANDS = [
  [0, 0.5],
  [0.5, 0.8],
  [0.8, 1],
] as const;
const RIGHT_PAGES_TARGET = 0.8;
/** A page is right if both the precision and the recall of its rows reach this. */
const MIN_ROW_SHARE = 0.9;

/** Identical rows are one item, and a row without text is none. */
const distinct = (texts: string[]) => [...new Set(texts.map((text) => text.replace(/\s+/g, "")))].filter(Boolean);

/** A row may be a wrapper of the labelled one, or its inner part, if it has at least half of the text. */
const isSameRow = (one: string, other: string) =>
  (one.includes(other) && other.length * 2 >= one.length) || (other.includes(one) && one.length * 2 >= other.length);

function countPairs(found: string[], labelled: string[]): number {
  const unpaired = new Set(labelled);
  for (const text of found) {
    const partner = unpaired.has(text) ? text : [...unpaired].find((other) => isSameRow(text, other));
    if (partner !== undefined) unpaired.delete(partner);
  }
  return labelled.length - unpaired.size;
}

/** The lesser of precision and recall. */
const agreementOf = (found: string[], labelled: string[]) =>
  countPairs(found, labelled) / Math.max(found.length, labelled.length);

function scorePage(folder: string, file: string): PageScore {
  const label: ListingLabel = JSON.parse(readFileSync(join(folder, file), "utf8"));
  const bytes = readFileSync(resolve(folder, label.html));
  const body = label.html.endsWith(".gz") ? gunzipSync(bytes) : bytes;
  const chosen = chooseList(Page.decode({ url: label.url, body, charset: null }, "utf-8"));
  const found = distinct(chosen?.rows.map(matchText) ?? []);
  const rightRefusal = Number(!chosen && label.lists.length === 0);
  const agreement = Math.max(rightRefusal, ...label.lists.map((list) => agreementOf(found, distinct(list))));
  const isRight = agreement >= MIN_ROW_SHARE;
  const counts = `${found.length} rows for ${label.lists.map(({ length }) => length).join(" or ") || "none"}`;
  const choice = chosen ? `${chosen.confidence.toFixed(2)} sure of ${chosen.css}` : "refused";
  console.log(`${isRight ? "right" : "WRONG"} ${file}: ${counts}, ${choice}`);
  return { isRight, isExact: agreement === 1, confidence: chosen?.confidence };
}

function printCalibration(scores: PageScore[]): void {
  for (const [from, below] of CONFIDENCE_BANDS) {
    const band = scores.filter(({ confidence = -1 }) => confidence >= from && confidence < below);
    const expected = band.reduce((sum, { confidence = 0 }) => sum + confidence, 0);
    const right = band.filter(({ isRight }) => isRight).length;
    console.log(`From ${from} sure: ${right} of ${band.length} are right, where ${expected.toFixed(1)} were expected.`);
  }
}

export async function listings(): Promise<Verdict[]> {
  const folder = process.env.LISTING_LABELS;
  if (!folder) {
    console.log("listings: left out, since LISTING_LABELS names no folder of labels.");
    return [];
  }
  const files = readdirSync(folder).filter((file) => file.endsWith(".json"));
  const scores = files.map((file) => scorePage(folder, file));
  const right = scores.filter(({ isRight }) => isRight).length;
  const exact = scores.filter(({ isExact }) => isExact).length;
  console.log(`${right} of ${files.length} pages are right, ${exact} of them to the row.`);
  printCalibration(scores);
  return [atLeast("listing pages with the right rows", right / files.length, RIGHT_PAGES_TARGET)];
}
