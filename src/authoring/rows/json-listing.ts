// Learns a listing from a JSON reply. APIs page in many ways, so each likely way is tried until one gives new rows.
import type { Json } from "../../core/article.ts";
import { PageError, ScrapaiError } from "../../core/errors.ts";
import { readJsonReply } from "../../crawl/pages/json-reply.ts";
import { nextPageOf } from "../../extract/fields/next-page.ts";
import type { Page } from "../../html/page.ts";
import { nextInLinkHeader } from "../../net/link-header.ts";
import { sumOf } from "../../selectors/counting.ts";
import { nameOfHeading } from "../../selectors/rows/columns/names.ts";
import { next as nextSchema } from "../../spider/next.ts";
import type { SpiderBrief } from "../brief.ts";
import { unlessPageFails } from "../sample/site-reader.ts";
import {
  type JsonLeaf,
  type JsonList,
  jsonColumnsOf,
  leavesOf,
  listsIn,
  MAX_JSON_COLUMNS,
  pathOf,
} from "./json-columns.ts";
import { type Listing, type ListingPage, type ListingSite, MAX_OTHER_LISTS, MAX_SHOWN_CHARS } from "./listing.ts";
import { jobOf } from "./listing-reader.ts";

interface JsonPage {
  job: ListingPage;
  page: Page;
  json: Json;
}

type WrittenNext = Record<string, unknown>;

const MAX_TRIED_WAYS = 5;
const MAX_CONFIDENCE = 0.94;
const NEXT_NAME =
  /(?:^|_)(?:next(?:_(?:page|url|link|href|cursor|token))*|end_cursor|cursor|after|continuation(?:_token)?)$/;
const TOTAL_NAME = /(?:^|_)(?:total(?:_(?:count|results|items|hits))?|count|num_found)$/;
const PAGES_NAME = /(?:^|_)(?:total_pages|pages|page_count|last_page)$/;
const MORE_NAME = /(?:^|_)has_(?:more|next)/;
const PAGE_PARAMETER = /^(?:page|p|pg|page_?(?:no|num|number))$/i;
const OFFSET_PARAMETER = /^(?:offset|skip|start|from)$/i;

const nameOf = ({ keys }: JsonLeaf) => nameOfHeading(keys.slice(-2).join(" "));

/** @throws PageError */
async function readJson(url: string, { reader }: ListingSite): Promise<JsonPage> {
  const job = jobOf((await reader.read(url, "json")).reply);
  const { reply, page } = readJsonReply(job);
  if (reply.fault) throw PageError.from(reply.fault);
  return { job, page, json: reply.json };
}

function waysByValue(leaf: JsonLeaf): WrittenNext[] {
  const { keys, value } = leaf;
  const json_path = pathOf(keys);
  if (!value || !NEXT_NAME.test(nameOf(leaf))) return [];
  if (typeof value === "string" && /^(?:https?:|[/?])/.test(value)) return [{ json_path }];
  if (typeof value === "number")
    return ["page", "offset", "cursor"].map((cursor_param) => ({ json_path, cursor_param }));
  if (typeof value !== "string") return [];
  // `nextPageToken` is sent as `pageToken`.
  const ownName = (keys.at(-1) ?? "").replace(/^(?:next|end)_?(.)/, (_, first: string) => first.toLowerCase());
  return [...new Set([ownName, "cursor", "after"])].map((cursor_param) => ({ json_path, cursor_param }));
}

/** The value by which the reply says that it is not the whole list. */
function signOfMore(leaves: readonly JsonLeaf[], rowCount: number): JsonLeaf | undefined {
  return leaves.find((leaf) => {
    const { value } = leaf;
    const name = nameOf(leaf);
    if (typeof value === "number" && TOTAL_NAME.test(name)) return value > rowCount;
    if (typeof value === "number" && PAGES_NAME.test(name)) return value > 1;
    return Boolean(value) && (MORE_NAME.test(name) || NEXT_NAME.test(name));
  });
}

/** The likeliest first. */
function waysToPage({ job, json }: JsonPage, hasMore: boolean): WrittenNext[] {
  const leaves = leavesOf(json);
  const names = [...new URL(job.url).searchParams.keys(), ...leaves.flatMap(({ keys }) => keys.at(-1) ?? [])];
  const parameters = [...new Set([...names, ...(hasMore ? ["page", "offset"] : [])])];
  return [
    ...(nextInLinkHeader(job.linkHeader) === undefined ? [] : [{ link_header: true }]),
    ...leaves.flatMap(waysByValue),
    ...parameters.filter((name) => PAGE_PARAMETER.test(name)).map((page_param) => ({ page_param })),
    ...parameters.filter((name) => OFFSET_PARAMETER.test(name)).map((offset_param) => ({ offset_param })),
  ];
}

async function secondPageOf(first: JsonPage, list: JsonList, ways: readonly WrittenNext[], site: ListingSite) {
  const known = new Set(list.rows.map((row) => JSON.stringify(row)));
  const { job, page, json } = first;
  const paging = { page, json, linkHeader: job.linkHeader, request: { url: job.url }, rowCount: list.rows.length };
  for (const written of ways.slice(0, MAX_TRIED_WAYS)) {
    const url = nextPageOf(nextSchema.parse(written), paging).request?.url;
    const second = url === undefined ? undefined : await unlessPageFails(readJson(url, site));
    const rows = (second && listsIn(second.json).find(({ path }) => path === list.path)?.rows) ?? [];
    // An API that ignores the parameter gives the same rows again, perhaps with a counter moved on.
    const newRows = rows.filter((row) => !known.has(JSON.stringify(row)));
    if (second && newRows.length * 2 > rows.length) return { written, job: second.job, rows };
  }
  return undefined;
}

function listsShowing(json: Json, { url, examples, optionNames }: SpiderBrief): [JsonList, ...JsonList[]] {
  const showsAll = ({ rows }: JsonList) => {
    const values = rows.flatMap((row) => leavesOf(row)).map(({ value }) => String(value).toLowerCase());
    return examples.every((example) => values.some((value) => value.includes(example.value.toLowerCase())));
  };
  const [best, ...others] = listsIn(json).filter(showsAll);
  if (best) return [best, ...others];
  const problem =
    examples.length > 0 ? `no list in its JSON has each ${optionNames.example}` : "its JSON has no list of objects";
  throw new ScrapaiError("no_rows", `${url}: ${problem}. Give the address of a reply that has the rows.`);
}

/** @throws PageError if the reply is not JSON, and ScrapaiError if it has no rows */
export async function jsonListingOf(url: string, site: ListingSite): Promise<Listing> {
  const first = await readJson(url, site);
  const lists = listsShowing(first.json, site.brief);
  const [list, ...others] = lists;
  const more = signOfMore(leavesOf(first.json), list.rows.length);
  const ways = waysToPage(first, more !== undefined);
  const second = await secondPageOf(first, list, ways, site);
  const { columns, total } = jsonColumnsOf([...list.rows, ...(second?.rows ?? [])]);
  const warnings: string[] = [];
  if (!second && (more || ways[0]?.link_header)) {
    const sign = more ? pathOf(more.keys) : "its Link header";
    warnings.push(
      `Only this page is read: ${sign} says that there is more, but no way to it worked. Add a "next" to the callback.`,
    );
  }
  if (total > columns.length)
    warnings.push(`Only the first ${MAX_JSON_COLUMNS} of the rows' ${total} fields are read.`);
  const basis = `it leads to ${second?.job.url}, which has further rows`;
  return {
    source: { json_path: list.path },
    confidence: (MAX_CONFIDENCE * list.size) / sumOf(lists, ({ size }) => size),
    columns,
    next: second && { written: second.written, trial: { agreed: 1, checked: 1 }, basis },
    pages: second ? [first.job, second.job] : [first.job],
    otherLists: others.slice(0, MAX_OTHER_LISTS).map(({ path, rows }) => ({
      selector: path,
      rows: rows.length,
      first: JSON.stringify(rows[0]).slice(0, MAX_SHOWN_CHARS),
    })),
    needsBrowser: false,
    warnings,
  };
}
