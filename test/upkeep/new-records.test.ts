import { expect, test } from "vitest";
import { newSpider, newSpiderCrawled } from "../helpers/new-spider.ts";
import { links, prose, serve } from "../helpers/server.ts";
import { newsSite, shopSite } from "../helpers/sites.ts";
import { workspace } from "../helpers/workspace.ts";

const paragraphs = (topic) =>
  prose(topic)
    .map((text) => `<p>${text}</p>`)
    .join("");

const jsonLd = (value) => `<script type="application/ld+json">${JSON.stringify(value)}</script>`;

/** No markup says that it is a product. */
const offer = ({ name, price }) =>
  `<h1>${name}</h1><p class="price">£${price}.50</p><p class="sku">SKU: K-${price}0</p><button>Add to basket</button>`;

const pricesOf = (items) => items.map(({ title, metadata }) => [title, metadata.price]).sort();
const pricesIn = ({ products }) => products.map(({ name, price }) => [name, price + 0.5]).sort();

test("a shop without markup or text gets a callback that reads its records", async () => {
  const shop = shopSite(6, offer);
  const { spider, items } = await newSpiderCrawled((await serve(shop.routes)).url);
  expect(spider.callbacks.parse_product.extract).toMatchObject({
    title: { record: "name" },
    price: { record: "price" },
  });
  expect(pricesOf(items)).toEqual(pricesIn(shop));
});

test("a shop without markup keeps its descriptions, and the command's samples show its prices", async () => {
  const shop = shopSite(6, (own) => offer(own) + paragraphs(own.name));
  const site = await serve(shop.routes);
  const space = workspace();
  const { stdout } = await space.command(["new", site.url, "--name", "test"]);
  expect(stdout).toMatch(/^ {3}price: \d+\.5$/m);
  await space.command(["crawl", "test"]);
  const items = await space.items();
  expect(pricesOf(items)).toEqual(pricesIn(shop));
  for (const { title, content } of items) expect(content).toContain(prose(title)[2]);
});

test("an example takes the record's field only if they agree on the other pages too", async () => {
  const { routes, products } = shopSite(6, (own) => {
    const product = { "@type": "Product", name: own.name, sku: `K-${own.price}0`, offers: { price: own.price + 0.5 } };
    const deposit = own.price === 20 ? "20.50" : own.price - 3;
    return `${offer(own)}${jsonLd(product)}<footer><span class="deposit">£${deposit}</span></footer>`;
  });
  const example = ["code=K-200", "price=£20.50", "deposit=£20.50"];
  const { spider } = await newSpider((await serve(routes)).url + products[0].path, { example });
  expect(spider.callbacks.parse_product.extract).toMatchObject({
    code: { record: "sku" },
    price: { record: "price" },
    deposit: { css: ".deposit" },
  });
});

const DISHES = ["leek soup", "plum cake", "rye bread", "bean stew", "fig tart"];

function siteOf(folder, draw) {
  const pages = DISHES.map((dish, index) => [
    `/${folder}/${dish.replace(" ", "-")}`,
    `<title>On ${dish}</title><nav><a href="/">Home</a></nav><main><h1>On ${dish}</h1>${draw(dish, index)}</main>`,
  ]);
  return serve({ "/": links(...pages.map(([path]) => path)), ...Object.fromEntries(pages) });
}

test("a recipe blog keeps its text, and gains the recipes", async () => {
  const site = await siteOf("dishes", (dish) => {
    const recipe = { "@type": "Recipe", name: dish, recipeIngredient: ["1 egg", dish], recipeInstructions: "Stir." };
    return paragraphs(dish) + jsonLd(recipe);
  });
  const { spider, items } = await newSpiderCrawled(site.url);
  expect(spider.settings.WATCH_FIELDS).toEqual(["title", "content", "ingredients", "instructions"]);
  expect(items).toHaveLength(DISHES.length);
  for (const { content, metadata } of items) expect(content).toContain(prose(metadata.ingredients[1])[2]);
});

test("a forum keeps its text, and gains the posts", async () => {
  const writers = ["ines", "tomas", "priya"];
  const site = await siteOf("threads", (dish, day) =>
    writers
      .map(
        (writer, index) =>
          `<div class="post" id="post-${day}${index}"><a class="username" href="/members/${writer}">${writer}</a>
          <time datetime="2025-03-0${day + 1}T1${index}:00">${day + 1} March 2025</time>
          <div class="message">${prose(dish)[index]}</div><a href="#reply">Reply</a></div>`,
      )
      .join(""),
  );
  const { items } = await newSpiderCrawled(site.url);
  expect(items).toHaveLength(DISHES.length);
  for (const { content, metadata } of items) {
    expect(metadata.posts.map(({ author }) => author)).toEqual(writers);
    for (const { text } of metadata.posts) expect(content).toContain(text);
  }
});

test("a news site gets no record's fields", async () => {
  const { spider } = await newSpider((await serve(newsSite(8).routes)).url);
  expect([spider.settings.FIELDS, spider.callbacks]).toEqual([undefined, undefined]);
});
