import { expect, test } from "vitest";
import { pageRecordSchema } from "../../src/app/runtime/record-schemas.ts";
import { describeProblem } from "../../src/core/errors.ts";
import { RECORD_FIELDS } from "../../src/spider/record-fields.ts";
import { buildSpider } from "../../src/spider/spider.ts";

const spiderWith = (callback) => buildSpider({ start_urls: ["https://example.com/"], callbacks: { c: callback } });

const css = { a: { css: "b" } };
const json = { a: { json_path: "a" } };
const rows = { rows: { selector: "li" }, extract: css };
const jsonRows = { rows: { json_path: "items" }, extract: json };
const follow = { url: { json_path: "url" }, callback: "parse_article" };

test.each([
  [{ rows: {}, extract: css }, "rows.selector", 'or for JSON a "json_path"'],
  [{ rows: { selector: "li", json_path: "a" }, extract: css }, "rows", "either elements or JSON"],
  [{ ...rows, rows: { selector: "li", key: "aa" } }, "rows.key", 'Did you mean "a"?'],
  [{ ...jsonRows, rows: { json_path: "$..items" } }, "rows.json_path", "There are no filters"],
  [{ ...jsonRows, rows: { json_path: "items", empty: "p" } }, "rows.empty", "Remove it"],
  [{ ...jsonRows, extract: css }, "extract.a", "its callback reads a JSON reply"],
  [{ ...rows, extract: json }, "extract.a", 'Add "embedded_json"'],
  [{ extract: { ...json, b: { css: "b" } } }, "extract.b", 'put "embedded_json" beside each "json_path"'],
  [{ rows: { embedded_json: "x" }, extract: css }, "extract", "all rows would be the same"],
  [{ ...rows, iterate: { json_path: "items", follow } }, "iterate", "of another kind"],
  [{ extract: { a: { embedded_json: "script[" } } }, "extract.a.embedded_json", "is not a CSS selector"],
  [{ extract: { a: { css: "b", embedded_json: "x" } } }, "extract.a", "has two sources"],
  [{ extract: { a: { record: "prize" } } }, "extract.a.record", 'no field "prize". Did you mean "price"?'],
  [{ extract: { a: { record: "price.amount" } } }, "extract.a.record", 'Write "price"'],
  [{ extract: { a: { record: "posts.author" } } }, "extract.a.record", 'Write "posts.0.author" for the first'],
  [{ extract: { a: { record: "posts.0.autor" } } }, "extract.a.record", 'Did you mean "author"?'],
  [{ extract: { a: { record: "posts", json_path: "0" } } }, "extract.a", '"record" takes a whole path'],
  [{ rows: { record: "price" }, extract: json }, "rows.record", "is not a list"],
  [{ rows: { record: "posts" }, extract: { a: { json_path: "txt" } } }, "extract.a.json_path", 'Did you mean "text"?'],
  [{ extract: css, next: { css: "a" } }, "next", "or follow the link with a rule"],
  [{ ...rows, next: {} }, "next", "Add one of: css, xpath"],
  [{ ...rows, next: "a.next" }, "next", 'Write it like { css: "a.next" }'],
  [{ ...rows, next: { cursor_param: "at" } }, "next", "does not say where the cursor is"],
  [{ ...rows, next: { page_parm: "p", css: "a" } }, "next.page_parm", 'Did you mean "page_param"?'],
  [{ ...jsonRows, next: { json_path: "n", page_param: "p" } }, "next.page_param", 'write "cursor_param"'],
  [{ ...rows, next: { link_header: true, end_status: 400 } }, "next.end_status", 'does not go with "link_header"'],
  [{ ...jsonRows, next: { css: "a" } }, "next", "its callback reads a JSON reply"],
  [{ ...rows, next: { json_path: "n" } }, "next", "has no JSON to read here"],
])("%j is refused at %s", (callback, key, words) => {
  expect(() => spiderWith(callback)).toThrow(`callbacks.c.${key}: `);
  expect(() => spiderWith(callback)).toThrow(words);
});

test("a json_path beside a selector is passed over, with a warning", () => {
  const { warnings } = spiderWith({ ...rows, extract: { a: { css: "script::text", json_path: "a" } } });
  expect(warnings.map(describeProblem)).toEqual([expect.stringContaining('write the selector as "embedded_json"')]);
});

test("the directive record knows every field of every record", () => {
  const fields = pageRecordSchema.options.flatMap(({ shape }) => Object.keys(shape));
  expect(RECORD_FIELDS.toSorted()).toEqual([...new Set(fields)].sort());
});
