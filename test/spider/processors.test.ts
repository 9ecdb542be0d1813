import fc from "fast-check";
import { expect, test } from "vitest";
import { extractPage } from "../../src/app/index.ts";
import { process } from "../../src/extract/fields/processors.ts";
import { Page } from "../../src/html/page.ts";
import { processor } from "../../src/spider/processors.ts";
import { buildSpider } from "../../src/spider/spider.ts";
import { article } from "../helpers/server.ts";
import { withPlugin } from "../plugins/helpers.ts";

const SHELF = new Page("<p>Tea", "https://shop.example/tea/green?page=2");
const run = (step, value, page = SHELF) => process(value, [processor.parse(step)], page);
const spiderWith = (step) => buildSpider({ settings: { FIELDS: { a: { css: "a::text", processors: [step] } } } });

test.each([
  ["absolute_url", " sencha#top\n", "https://shop.example/tea/sencha#top"],
  ["absolute_url", "?page=3", "https://shop.example/tea/green?page=3"],
  ["absolute_url", ["/a", "//cdn.example/b", null], ["https://shop.example/a", "https://cdn.example/b", null]],
  ["absolute_url", ["mailto:tea@shop.example", " ", "http://["], ["mailto:tea@shop.example", null, null]],
  [
    { type: "absolute_url", template: "/tins/{}?v=1" },
    [0, "red & gold/2", " ", true],
    ["https://shop.example/tins/0?v=1", "https://shop.example/tins/red%20%26%20gold/2?v=1", null, null],
  ],
  ["number", ["1.299,00 €", "$1,299.00", "1.299", "sold out", 4.5], [1299, 1299, 1299, null, 4.5]],
  [{ type: "number", decimal: "." }, "1.299 kg", 1.299],
  ["split", " green, loose ,, tin ", ["green", "loose", "tin"]],
  ["split", "", []],
  [{ type: "split", separator: "." }, ["a.b", "c", 4], ["a", "b", "c", 4]],
  [{ type: "split", separator: " " }, "a  b", ["a", "b"]],
  ["json", ' {"id": 12345678901234567890, "tins": [1]}', { id: "12345678901234567890", tins: [1] }],
  ["json", ["false", "{broken", ""], [false, null, null]],
  [{ type: "json", path: "*.size" }, '[{"size": 50}, {"size": 100}]', [50, 100]],
  [{ type: "json", path: "size" }, ['{"size": 50}', { size: 100 }, "{}"], [50, 100, null]],
])("%j of %j", (step, value, expected) => {
  expect(run(step, value)).toEqual(expected);
  expect(run(step, null)).toBeNull();
});

test("absolute_url counts from <base>, and leaves a link as it is on a page without an address", () => {
  const based = new Page('<base href="/v2/"><p>Tea', "https://shop.example/tea/green");
  expect(run("absolute_url", "sencha", based)).toBe("https://shop.example/v2/sencha");
  expect(run("absolute_url", "sencha", new Page("<p>Tea"))).toBe("sencha");
});

test("split undoes join", () => {
  const undoes = fc.property(fc.array(fc.stringMatching(/^\w[\w ,]*\w$/)), (parts) => {
    const joined = run({ type: "join", separator: " | " }, parts);
    expect(run({ type: "split", separator: "|" }, joined)).toEqual(parts);
  });
  fc.assert(undoes, { seed: 1 });
});

test("a bad option is refused, and an unknown one is named", () => {
  expect(() => spiderWith({ type: "json", path: "a..b" })).toThrow('processors[0].path: "a..b" is not a path');
  expect(() => spiderWith({ type: "absolute_url", template: "/tins/" })).toThrow("must hold {} for the value");
  expect(() => spiderWith({ type: "split", separator: "" })).toThrow("processors[0].separator");
  expect(() => spiderWith({ type: "number", decimal: "de" })).toThrow("processors[0].decimal");
  expect(spiderWith({ type: "split", delimiter: "|" }).warnings).toMatchObject([
    { problem: expect.stringContaining('"delimiter" is not an option'), fix: expect.stringContaining("separator") },
  ]);
});

test("a plugin's processor wins over a built-in one of its name", async () => {
  const space = await withPlugin({ processors: { Number: (value, { unit }) => `${value.length} ${unit}` } });
  const FIELDS = { size: { css: "nav a::text", processors: [{ type: "number", unit: "letters" }, "split"] } };
  const { article: found } = await space.run(extractPage, { html: article("tides"), settings: { FIELDS } });
  expect(found.metadata.size).toEqual(["9 letters"]);
});
