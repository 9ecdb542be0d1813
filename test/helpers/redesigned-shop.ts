// A shop's listing in several designs, as a table, as cards and as JSON, for the tests that keep rows alive.
import { reply, serve } from "./server.ts";
import { workspace } from "./workspace.ts";

const KINDS = ["kettle", "lantern", "blanket", "compass", "hammock", "flask", "whistle"];
const MAKES = ["Copper", "Linen", "Walnut", "Pewter", "Canvas", "Birch", "Slate", "Willow", "Amber"];
const PER_PAGE = 6;

export function wares(count = 16, first = 0) {
  return Array.from({ length: count }, (_, index) => {
    const number = first + index;
    const name = `${MAKES[number % MAKES.length]} ${KINDS[number % KINDS.length]}`;
    const price = 10 + ((number * 37) % 83) + 0.5;
    return { sku: `W-${100 + number}`, name, price, stock: 200 + number * 3, link: `/ware/${number}` };
  });
}

export const CELLS = {
  sku: ({ sku }) => sku,
  name: ({ name, link }) => `<a href="${link}">${name}</a>`,
  price: ({ price }) => `£${price.toFixed(2)}`,
  stock: ({ stock }) => stock,
};

/** `cells` each give the inside of a column's cell. */
export function table(cells = Object.values(CELLS), { id = "wares", nextClass = "next" } = {}) {
  return (shown, next) => {
    const rows = shown.map((ware) => `<tr>${cells.map((cell) => `<td>${cell(ware)}</td>`).join("")}</tr>`);
    const header = `<tr>${cells.map((_, index) => `<th>Column ${index}</th>`).join("")}</tr>`;
    const link = next ? `<a class="${nextClass}" href="${next}">Next</a>` : "";
    return `<table id="${id}">${header}${rows.join("\n")}</table>${link}`;
  };
}

export function cards(price = (ware) => `<span class="cost">${CELLS.price(ware)}</span>`) {
  return (shown, next) => {
    const card = (ware) => `<li class="tile">
      <h3>${CELLS.name(ware)}</h3><p>${price(ware)}</p><p class="left">${ware.stock}</p><p class="code">Code: ${ware.sku}</p></li>`;
    const pager = `<a href="/">1</a> <a href="/page/2">2</a> ${next ? `<a rel="next" href="${next}">›</a>` : ""}`;
    return `<ul class="tiles">${shown.map(card).join("")}<li class="advert">Try our gift cards</li></ul><div>${pager}</div>`;
  };
}

function pagesOf(all, write) {
  const count = Math.ceil(all.length / PER_PAGE);
  const entries = Array.from({ length: count }, (_, index) => {
    const shown = all.slice(index * PER_PAGE, (index + 1) * PER_PAGE);
    return [index === 0 ? "/" : `/page/${index + 1}`, write(shown, index + 1 < count ? `/page/${index + 2}` : null)];
  });
  return Object.fromEntries(entries);
}

export const listing = (all = wares(), design = table()) =>
  pagesOf(all, (shown, next) => `<title>Wares</title><nav><a href="/about">About</a></nav>${design(shown, next)}`);

export const api = (all = wares(), shape = (items, next) => ({ items, next })) =>
  pagesOf(all, (shown, next) => reply(200, { "content-type": "application/json" }, JSON.stringify(shape(shown, next))));

export const TABLE_CALLBACK = {
  rows: { selector: "#wares tr", key: ["sku"] },
  next: { css: "a.next" },
  extract: {
    sku: { css: "td:nth-child(1)", to_text: true },
    title: { css: "td:nth-child(2)", to_text: true },
    url: { css: "td:nth-child(2) a::attr(href)" },
    price: { css: "td:nth-child(3)", to_text: true, processors: [{ type: "number" }] },
    stock: { css: "td:nth-child(4)::text", processors: [{ type: "cast", to: "int" }] },
  },
};

export const API_CALLBACK = {
  rows: { json_path: "items", key: ["sku"] },
  next: { json_path: "next" },
  extract: { sku: { json_path: "sku" }, title: { json_path: "name" }, price: { json_path: "price" } },
};

/** A shop that has been crawled once. */
export async function crawledShop(routes = listing(), callback = TABLE_CALLBACK) {
  const site = await serve({ ...routes });
  const space = workspace();
  const spiderWith = (changes = {}) => ({
    name: "test",
    start_urls: [`${site.url}/`],
    callbacks: { parse_ware: { ...callback, ...changes } },
    settings: { AUTOTHROTTLE_ENABLED: false, RETRY_TIMES: 0 },
  });
  const edit = (changes = {}) => space.write("spiders/test.json", spiderWith(changes));
  const crawl = () => space.command(["crawl", "test", "--json"]).then(({ json }) => json());
  edit();
  await crawl();
  return {
    site,
    space,
    edit,
    crawl,
    /** Replaces all of the site's pages. */
    show(pages) {
      for (const path of Object.keys(site.routes)) delete site.routes[path];
      Object.assign(site.routes, pages);
    },
    /** The rows that are not removed, by their ids. */
    async rows() {
      const items = (await space.items()).filter(({ removed_at }) => !removed_at).sort((a, b) => a.id - b.id);
      return items.map(({ id, title, url, metadata: { _callback, ...fields } }) => ({ id, title, url, ...fields }));
    },
  };
}
