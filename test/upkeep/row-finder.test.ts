import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CssSelector } from "../../src/html/css.ts";
import { Page } from "../../src/html/page.ts";
import { XPathSelector } from "../../src/html/xpath.ts";
import { keyOf } from "../../src/selectors/rows/columns/key.ts";
import { typingOf } from "../../src/selectors/rows/columns/types.ts";
import { xpathOf } from "../../src/selectors/rows/columns/xpath-of.ts";
import { card, cards, each, GOODS, pageWith, rowsOf, rowsOfPages, SITE, slugOf } from "../helpers/listings.ts";

const table = (headers, rows) =>
  `<table><tr>${each(headers, (text) => `<th>${text}</th>`)}</tr>${each(rows, (cells) => `<tr>${each(cells, (text) => `<td>${text}</td>`)}</tr>`)}</table>`;

describe("tables", () => {
  test("columns are named by their headers and typed by their values", async () => {
    const rows = GOODS.map((name, n) => [
      n + 1,
      `<a href="goods/${n}">${name}</a>`,
      `1.${n}99,50 €`,
      `${n + 13}/02/2025`,
      `2.${n}0`,
      n ? `${n} kg` : "–",
    ]);
    const found = await rowsOf(table(["#", "Name", "Unit price [1]", "In stock since", "Version", "Weight"], rows));
    expect(found).toMatchObject({ count: 8, key: ["url"], warnings: [] });
    expect(found.first[0]).toEqual({
      number: 1,
      name: "Copper kettle",
      url: `${SITE}/goods/0`,
      unit_price: 1099.5,
      in_stock_since: "2025-02-13",
      version: "2.00",
      weight: null,
    });
  });

  test("cells that span rows or columns give each row its own values", async () => {
    const found =
      await rowsOf(`<table><thead><tr><th rowspan=2>Coast<th rowspan=2>Harbour<th colspan=2>Tide<tr><th>High<th>Low</thead>
      <tr><td rowspan=3>North<td>Skerry<td>5.1<td>0.4<tr><td>Holm<td>4.8<td>0.6<tr><td>Wick<td>4.2<td>0.9
      <tr><td colspan=4>Further south
      <tr><td rowspan=2>South<td>Sandend<td>3.3<td>1.1<tr><td>Cove<td>3.1<td>1.2</table>`);
    expect(found.first.map(Object.values)).toEqual([
      ["North", "Skerry", 5.1, 0.4],
      ["North", "Holm", 4.8, 0.6],
      ["North", "Wick", 4.2, 0.9],
      ["South", "Sandend", 3.3, 1.1],
      ["South", "Cove", 3.1, 1.2],
    ]);
    expect(found.columns.map(({ name }) => name)).toEqual(["coast", "harbour", "tide_high", "tide_low"]);
  });

  test("however cells are merged, a column is either right in every row or named as left out", async () => {
    const merges = fc.array(fc.array(fc.boolean(), { minLength: 2, maxLength: 2 }), { minLength: 5, maxLength: 5 });
    const property = fc.asyncProperty(merges, async (joinsAbove) => {
      const startOf = (row, column) =>
        row > 0 && column > 0 && joinsAbove[row][column - 1] ? startOf(row - 1, column) : row;
      const expected = joinsAbove.map((_, row) =>
        [0, 1, 2].map((column) => `${GOODS[startOf(row, column)]} ${"xyz"[column]}`),
      );
      const cellOf = (text, row, column) =>
        startOf(row, column) === row
          ? `<td rowspan=${expected.filter((line) => line[column] === text).length}>${text}`
          : "";
      const body = each(expected, (line, row) => `<tr>${each(line, (text, column) => cellOf(text, row, column))}`);
      const { first, warnings } = await rowsOf(`<table><tr><th>a<th>b<th>c${body}</table>`);
      for (const [column, name] of ["a", "b", "c"].entries()) {
        if (name in first[0]) expect(first.map((row) => row[name])).toEqual(expected.map((line) => line[column]));
        else expect(warnings.join()).toMatch(new RegExp(`Left out.*\\b${name}\\b`));
      }
    });
    await fc.assert(property, { seed: 14, numRuns: 20 });
  });

  test("tables with the same headers are one list, and another table is named beside it", async () => {
    const stock = (names) =>
      table(
        ["Item", "Shelf"],
        names.map((name) => [name, `Shelf of the ${name}`]),
      );
    const hours = table(
      ["Day", "Hours"],
      [
        ["Monday", "nine to five"],
        ["Tuesday", "nine to one"],
        ["Friday", "ten to six"],
      ],
    );
    const main = `${stock(GOODS.slice(0, 4))}<h2>Upstairs</h2>${stock(GOODS.slice(4))}${hours}`;
    expect(await rowsOf(main)).toMatchObject({ count: 8, other_lists: [{ rows: 3, first: "Monday nine to five" }] });
    const picked = await rowsOf(main, { open: "nine to one" });
    expect(picked).toMatchObject({ count: 3, key: ["day"] });
    expect(picked.first[0]).toEqual({ day: "Monday", open: "nine to five" });
  });
});

describe("cards", () => {
  test("they win over menus and filters, and an advertisement among them is no row", async () => {
    const found = await rowsOf(
      cards(GOODS).replace("</li>", '</li><li class="promo"><p>Free delivery this week</p></li>'),
    );
    expect(found).toMatchObject({ count: 8, key: ["url"], warnings: [], other_lists: [] });
    expect(found.first[1]).toEqual({
      title: "Oak tray",
      price: 5.5,
      url: `${SITE}/goods/oak-tray`,
      image: `${SITE}/img/oak-tray.jpg`,
    });
  });

  test("the price is the one to pay, and an image is its own address and no placeholder", async () => {
    const amount = (pounds) => `<span class="amount"><span>£</span>${pounds}</span>`;
    const main = each(GOODS, (name, n) => {
      const image = n < 2 ? `src="/${n}.jpg"` : `src="data:image/gif;base64,R0" data-src="/${n}.jpg"`;
      const price = n % 3 === 1 ? `<del>${amount(90)}</del> <ins>${amount(n)}</ins>` : amount(n + 10);
      return `<div class="tile"><img ${image}><h3><a href="/${n}?_pos=${n}&_sid=a1">${name}</a></h3><p class="price">${price}</p></div>`;
    });
    const { first } = await rowsOf(`<div>${main}</div>`);
    expect(first.slice(0, 3).map(({ title, ...others }) => others)).toEqual([
      { price: 10, regular_price: null, url: `${SITE}/0`, image: `${SITE}/0.jpg` },
      { price: 1, regular_price: 90, url: `${SITE}/1`, image: `${SITE}/1.jpg` },
      { price: 12, regular_price: null, url: `${SITE}/2`, image: `${SITE}/2.jpg` },
    ]);
  });

  test("a price in pieces is never cut short, nor replaced by the old one", async () => {
    const main = each(
      GOODS,
      (name, n) =>
        `<article><h2>${name}</h2><p class="was">$9${n}.00</p><p class="now">$<b>4${n}</b><sup>.99</sup></p></article>`,
    );
    expect((await rowsOf(main)).first[1]).toEqual({ title: "Oak tray", price: 41.99, regular_price: 91 });
  });

  test("labels, itemprop and classes name the parts, and a missing line shifts nothing", async () => {
    const main = each(
      GOODS,
      (name, n) => `<article><h2><a href="/${n}">${name}</a></h2><time datetime="2025-03-0${n + 1}">lately</time>
      <span itemprop="material">Stuff ${name}</span><a class="card__author" href="/by/${n}">Maker ${name}</a>
      <ul>${n === 1 ? "" : `<li><b>Height:</b> ${n + 1} cm</li>`}<li><b>Made in:</b> Town of ${name}</li></ul>
      <div>${each(["home", "gift", "new"].slice(n % 3), (tag) => `<a class="tag" href="/t/${tag}">${tag}</a>`)}</div></article>`,
    );
    expect((await rowsOf(main)).first[1]).toEqual({
      title: "Oak tray",
      date: "2025-03-02",
      material: "Stuff Oak tray",
      author: "Maker Oak tray",
      author_url: `${SITE}/by/1`,
      height: null,
      made_in: "Town of Oak tray",
      tags: ["gift", "new"],
      url: `${SITE}/1`,
    });
  });

  test("a list that is split into groups is one list", async () => {
    const groups = each(
      [0, 3, 6],
      (from) => `<section><h2>From ${from}</h2>${cards(GOODS.slice(from, from + 3))}</section>`,
    );
    expect((await rowsOf(groups)).count).toBe(8);
  });

  test("a card that is there twice, once for phones, is one row", async () => {
    const copy = (name, note) =>
      `<div class="view"><h3><a href="/${slugOf(name)}">${name}</a></h3><p>${note} ${name}</p></div>`;
    const main = each(GOODS, (name) => `<li class="result">${copy(name, "All about the")}${copy(name, "On the")}</li>`);
    expect(await rowsOf(`<ul>${main}</ul>`)).toMatchObject({ count: 8, key: ["url"] });
  });

  test.each([
    ["a description", (name) => `<dt>${name}</dt><dd>What the <em>${name}</em> is for</dd>`, "dl"],
    [
      "a second line",
      (name, n) =>
        `<tr class="story"><td class="title"><a href="/${n}">${name}</a><tr><td class="summary">What the ${name} is for`,
      "table",
    ],
    [
      "the text under a heading",
      (name, n) => `<h3><a href="/${n}">${name}</a></h3><div class="summary">What the ${name} is for</div>`,
      "div",
    ],
  ])("a row goes on in %s", async (_, write, tag) => {
    const { first, count } = await rowsOf(`<${tag}>${each(GOODS, write)}</${tag}>`);
    expect(count).toBe(8);
    expect(first[1]).toMatchObject({ title: "Oak tray", description: "What the Oak tray is for" });
  });

  test("a page of prose and menus is refused, and so is an example that no row shows", async () => {
    const prose = each(
      GOODS,
      (name) => `<p>The ${name} has been made in the same way for a century, and is likely to be for another.</p>`,
    );
    await expect(rowsOf(prose)).rejects.toMatchObject({
      code: "no_rows",
      message: expect.stringContaining("no table or list"),
    });
    await expect(rowsOf(cards(GOODS), { name: "Iron pan" })).rejects.toThrow('no list on the page shows "Iron pan"');
  });

  test("examples rename columns, and the key follows", async () => {
    const found = await rowsOf(cards(GOODS), { name: "oak tray", cost: "5.5", link: `${SITE}/goods/oak-tray` });
    expect(found.columns.map(({ name }) => name)).toEqual(["name", "cost", "link", "image"]);
  });
});

describe("the next page", () => {
  const pagerOf = (number, last) =>
    `<div class="pager">${each([1, 2, 3].slice(0, last), (n) => (n === number ? `<span class="current">${n}</span>` : `<a href="/list?page=${n}">${n}</a>`))}</div>`;
  const twoPages = (first, second) =>
    rowsOfPages({
      "/list": pageWith(cards(GOODS.slice(0, 5)) + first),
      "/list?page=2": pageWith(cards(GOODS.slice(5)) + second),
    });

  test.each([
    ["rel", '<a rel="next" href="?page=2">on</a>', '<a rel="prev" href="/list">back</a>'],
    [
      "its words",
      '<p><a href="?page=2">Nächste Seite »</a></p>',
      '<p><a href="/list">Zurück</a><a href="?page=3">Nächste Seite »</a></p>',
    ],
    ["numbers alone", pagerOf(1, 3), pagerOf(2, 3)],
  ])("is found by %s, with a selector that holds on that page", async (_, first, second) => {
    const { count, callback } = await twoPages(first, second);
    const [onSecond] = new CssSelector(callback.next.css).select(new Page(second).document);
    expect(count).toBe(8);
    expect(onSecond?.attribs.href.slice(-6)).toBe(second.includes("page=3") ? "page=3" : undefined);
  });

  test("a pager that no selector can follow is counted through", async () => {
    const { callback } = await twoPages(
      '<p>1 <a href="?page=2">2</a> <a href="?page=3">3</a></p>',
      '<p><a href="/list">1</a> 2 <a href="?page=3">3</a></p>',
    );
    expect(callback.next).toEqual({ page_param: "page" });
  });

  test("the rows' selector is learned from both pages", async () => {
    const list = (names, classes) =>
      `<ul>${each(names, (name, n) => card(name, n, { classes }).replace('"product ', '"'))}</ul>`;
    const found = await rowsOfPages({
      "/list": pageWith(`${list(GOODS.slice(0, 5), "result-fresh box")}<a rel="next" href="?page=2">2</a>`),
      "/list?page=2": pageWith(list(GOODS.slice(5), "result-aged box")),
    });
    expect(found).toMatchObject({ count: 8, warnings: [] });
  });

  test("a link that leads to no further rows, and a button without an address, are reported", async () => {
    const chapter = await rowsOfPages({
      "/list": pageWith(`${cards(GOODS)}<a href="/about">Next</a>`),
      "/about": pageWith("<p>About us</p>"),
    });
    expect(chapter.callback.next).toBeUndefined();
    expect(chapter.warnings).toEqual([expect.stringContaining("has no further rows")]);
    expect((await rowsOf(`${cards(GOODS)}<button>Load more</button>`)).warnings).toEqual([
      expect.stringContaining('"Load more" has no address'),
    ]);
  });

  test("a next page that cannot be read is kept, and said to be unchecked", async () => {
    const { callback, warnings } = await rowsOf(`${cards(GOODS)}<a rel="next" href="?page=2">2</a>`);
    expect(callback.next).toEqual({ css: 'a[rel~="next"]' });
    expect(warnings).toEqual([expect.stringContaining("Nothing was checked on the next page")]);
  });
});

test.each([
  [["12 reviews", "1 review"], "number"],
  [["5 mi", "800 ft"], "text"],
  [["007", "12"], "text"],
  [["1.2k", "3.4k"], "text"],
  [["3.40.1", "3.9.2"], "text"],
  [["A4", "A5"], "text"],
  [["3 days ago", "5 days ago"], "text"],
  [["$5 - $9", "$7"], "text"],
  [["$5", "€7"], "text"],
  [["$ 99 99", "$ 12 50"], "text"],
  [["$ 99 . 99", "$ 12 . 50"], "price"],
  [["3 May 2025", "Posted on 12 June 2025"], "date"],
  [["3–5 May 2025", "12 June 2025"], "text"],
])("%j is of the type %s", (values, type) => {
  expect(typingOf(values, "", "en").type).toBe(type);
});

test("a number that reads both ways follows its column, or else the page's language", () => {
  const stepOf = (values, language) => typingOf(values, "", language).processors[0];
  expect(stepOf(["1.299", "0.5"], "de")).toEqual({ type: "number", decimal: "." });
  expect(stepOf(["1.299", "12"], "de")).toEqual({ type: "number", decimal: "," });
  expect(stepOf(["1.299", "12"], "en")).toEqual({ type: "number", decimal: "." });
});

test("a key is never a price or a position, and takes two fields where one is not enough", () => {
  const column = (name, type, ...values) => ({ name, type, values });
  const passing = [column("no", "text", "1.", "2.", "3."), column("cost", "price", "£1", "£2", "£3")];
  const town = column("town", "text", "Holm", "Holm", "Wick");
  expect(keyOf([...passing, town])).toEqual([]);
  expect(keyOf([...passing, town, column("day", "text", "Mon", "Tue", "Mon")])).toEqual(["town", "day"]);
});

test("a part's selector matches the same elements as XPath and as CSS", () => {
  const html = `<div><p class="a b">x<i>Size:</i><b data-k="v">1</b></p><p><s><b class="a_1">2</b></s><b>3</b><i class="a"><b>4</b></i></p></div>`;
  const [row] = new Page(html).named("div");
  const step = fc.constantFrom(
    "p",
    "b",
    ".a",
    "p.a.b",
    '[data-k="v"]',
    '[class*="a_"]',
    "b:nth-of-type(1)",
    "p:nth-of-type(2)",
    'i:contains("Size")',
    "b:not(s *)",
  );
  const selector = fc
    .tuple(fc.constantFrom("", ":root > "), step, fc.constantFrom(" ", " > ", " + ", ", "), step)
    .map((parts) => parts.join(""));
  const isSame = (css) => {
    const [byCss, byXPath] = [new CssSelector(css), new XPathSelector(xpathOf(css, "."))].map((one) => one.select(row));
    return byCss.length === byXPath.length && byCss.every((match, index) => match === byXPath[index]);
  };
  fc.assert(fc.property(selector, isSame), { seed: 14, numRuns: 300 });
});
