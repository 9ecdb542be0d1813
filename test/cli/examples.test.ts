import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { STORIES, serveDemoSite } from "../helpers/app/crawls.ts";
import { ROOT, workspace } from "../helpers/workspace.ts";

const [{ title, author, date, paragraphs }] = STORIES;
const story = { title, author, published_date: date, content: expect.stringContaining(paragraphs[2]) };

const EXAMPLES = [
  [
    "custom-selectors",
    "",
    6,
    { ...story, source: "custom", metadata: expect.objectContaining({ byline: expect.stringContaining(author) }) },
  ],
  ["infinite-scroll", "latest/", 6, story],
  ["news", "", 6, { ...story, content: paragraphs.join("\n\n") }],
  ["rendered-selectors", "app/", 6, { ...story, source: "custom" }],
  ["rendered", "app/", 6, { ...story, metadata: expect.objectContaining({ rendered: true }) }],
  [
    "shop",
    "shop/",
    3,
    {
      title: "Tern-proof hat",
      metadata: { price: "£18.00", features: ["Waxed cotton", "Wide brim"], _callback: "parse_product" },
    },
  ],
];

test.each(EXAMPLES)("the %s example crawls its part of the demo site", async (name, path, count, item) => {
  const site = await serveDemoSite();
  onTestFinished(site.close);
  const space = workspace();
  const result = await space.cli(["crawl", join(ROOT, "spiders", `${name}.yaml`), "--url", site.url + path]);
  expect(result).toMatchObject({ status: 0, stderr: "" });
  const items = await space.items(name);
  expect(items).toHaveLength(count);
  expect(items).toContainEqual(expect.objectContaining(item));
});

test("the demo shows the same items each time", async () => {
  const space = workspace();
  await space.cli(["demo"]);
  expect((await space.cli(["demo"])).stdout).toMatch(/6 items from 8 pages[\s\S]*\n3\. /);
  expect(await space.items("scrapai-demo")).toHaveLength(6);
});
