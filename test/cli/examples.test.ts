import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { crawlDemo, crawlSpider, serveDemo } from "../../src/app/index.ts";
import { STORIES } from "../../src/net/demo/stories.ts";
import { ROOT, workspace } from "../helpers/workspace.ts";

const [{ title, author, date, paragraphs }] = STORIES;
const story = { title, author, published_date: date, content: expect.stringContaining(paragraphs[2]) };

const EXAMPLES = [
  {
    name: "custom-selectors",
    path: "",
    count: 6,
    item: {
      ...story,
      source: "custom",
      metadata: expect.objectContaining({ byline: expect.stringContaining(author) }),
    },
  },
  { name: "infinite-scroll", path: "latest/", count: 6, item: story },
  { name: "news", path: "", count: 6, item: { ...story, content: paragraphs.join("\n\n") } },
  { name: "rendered-selectors", path: "app/", count: 6, item: { ...story, source: "custom" } },
  {
    name: "rendered",
    path: "app/",
    count: 6,
    item: { ...story, metadata: expect.objectContaining({ rendered: true }) },
  },
  {
    name: "shop",
    path: "shop/",
    count: 3,
    item: {
      title: "Tern-proof hat",
      metadata: { price: "£18.00", features: ["Waxed cotton", "Wide brim"], _callback: "parse_product" },
    },
  },
];

/** Gives the site's URL. It is served until the workspace's runtime closes. */
function demoSiteIn(space) {
  return new Promise((resolve, reject) => {
    space.run(serveDemo, { port: 0 }, { onProgress: ({ url }) => resolve(url) }).catch(reject);
  });
}

test.each(EXAMPLES)("the $name example crawls its part of the demo site", async ({ name, path, count, item }) => {
  const space = workspace();
  const url = (await demoSiteIn(space)) + path;
  const said = [];
  const log = (level, message) => level !== "debug" && said.push(message);
  // Auto-throttle's slow start is for real sites.
  const input = { spider: join(ROOT, "spiders", `${name}.yaml`), url, settings: { AUTOTHROTTLE_ENABLED: false } };
  await space.run(crawlSpider, input, { log });
  expect(said).toEqual([]);
  const items = await space.items(name);
  expect(items).toHaveLength(count);
  expect(items).toContainEqual(expect.objectContaining(item));
});

test("the demo shows the same items each time", async () => {
  const space = workspace();
  await space.run(crawlDemo);
  expect((await space.cli(["demo"])).stdout).toMatch(/6 items from 8 pages[\s\S]*\n3\. /);
  expect(await space.items("scrapai-demo")).toHaveLength(6);
});

test("demo --serve prints its address and goes on serving, and a port that is taken is refused", async () => {
  const space = workspace();
  const { output } = space.start(["demo", "--serve", "--port", "0"]);
  const url = await vi.waitUntil(() => output.stdout.trim(), { timeout: 60_000 });
  expect(await (await fetch(url)).text()).toContain("Latest news");
  await expect(space.run(serveDemo, { port: Number(new URL(url).port) })).rejects.toMatchObject({
    code: "port_unavailable",
  });
});
