// Listings for `new --rows`: pages with the furniture that a real site has around its rows.
import { scoutFor } from "../../src/authoring/brief.ts";
import { writeRowsSpider } from "../../src/authoring/rows/write-rows-spider.ts";
import { PageError } from "../../src/core/errors.ts";

export const GOODS = [
  "Copper kettle",
  "Oak tray",
  "Linen apron",
  "Stone mortar",
  "Bread knife",
  "Tea caddy",
  "Cake tin",
  "Egg timer",
];
export const slugOf = (name) => name.toLowerCase().replaceAll(" ", "-");
export const each = (list, write) => list.map(write).join("\n");

const menu = (count) =>
  `<ul>${each([...Array(count).keys()], (n) => `<li><a href="/section/${n}">Department number ${n}</a></li>`)}</ul>`;

const FILTERS = `<form class="filters"><ul>${each(["Red", "Green", "Blue", "White", "Black"], (colour) => `<li><label><input type="checkbox"> ${colour} <span>(12)</span></label></li>`)}</ul></form>`;

export const pageWith = (main, { head = "", lang = "en" } = {}) =>
  `<!doctype html><html lang="${lang}"><head><title>Stores</title>${head}</head><body><header><nav>${menu(25)}</nav></header>
<main><h1>Stores</h1>${FILTERS}${main}</main><footer>${menu(15)}</footer></body></html>`;

export const card = (name, index, { extra = "", classes = "" } = {}) => `<li class="product ${classes}">
<a href="/goods/${slugOf(name)}"><img src="/img/${slugOf(name)}.jpg" alt=""></a>
<h2><a href="/goods/${slugOf(name)}">${name}</a></h2>${extra}<span class="price">£${index + 4}.50</span><button>Add to basket</button></li>`;

export const cards = (names) => `<ul class="products">${each(names, (name, index) => card(name, index))}</ul>`;

export const SITE = "https://stores.example";

/** Runs the writer on pages that are in memory. The first of them is the listing. */
export async function rowsOfPages(pages, examples = {}) {
  const brief = {
    url: SITE + Object.keys(pages)[0],
    name: "stores",
    format: "json",
    rows: true,
    examples: Object.entries(examples).map(([field, value]) => ({ field, value })),
    settings: {},
    optionNames: { example: "--example", rows: "--rows" },
  };
  async function read(url) {
    const html = pages[url.slice(SITE.length)];
    if (html === undefined) throw new PageError("http_status", "HTTP 404 Not Found");
    return {
      reply: { url, status: 200, headers: { "content-type": "text/html; charset=utf-8" }, body: Buffer.from(html) },
    };
  }
  const reader = { read, render: async (reply) => ({ reply }), requestCount: async () => 1 };
  const { rows, text, warnings, choices } = await writeRowsSpider(brief, scoutFor(brief, {}), reader);
  return { ...rows, warnings, choices, callback: JSON.parse(text).callbacks.parse_row };
}

export const rowsOf = (main, examples = {}, how = {}) => rowsOfPages({ "/list": pageWith(main, how) }, examples);
