import fc from "fast-check";
import { expect, test } from "vitest";
import { JsonPath, pathOf } from "../../src/core/json-path.ts";
import { MAX_JSON_NESTING, parseJson } from "../../src/core/json-text.ts";
import { embeddedJson, namedJson } from "../../src/extract/metadata/markup/embedded-json.ts";
import { readScriptValue } from "../../src/extract/metadata/markup/script-value.ts";
import { Page } from "../../src/html/page.ts";
import { nextInLinkHeader } from "../../src/net/link-header.ts";
import { findInJson } from "../../src/selectors/json-paths.ts";

const hasBigInteger = (value) => /\d{16}/.test(JSON.stringify(value));
/** As it is after a trip through JSON, which has no -0. */
const jsonValue = fc
  .jsonValue({ maxDepth: 4, stringUnit: "binary" })
  .filter((value) => !hasBigInteger(value))
  .map((value) => JSON.parse(JSON.stringify(value)));

const signs = (alphabet: string[]) => fc.string({ unit: fc.constantFrom(...alphabet), maxLength: 30 });

test("parseJson reads what JSON.parse reads, and refuses what it refuses", () => {
  fc.assert(
    fc.property(jsonValue, fc.nat(2), (value, indent) => {
      expect(parseJson(JSON.stringify(value, null, indent))).toEqual(value);
    }),
  );
  const strictly = (text) => {
    try {
      return JSON.parse(text);
    } catch {
      return undefined;
    }
  };
  fc.assert(
    fc.property(signs([...'[]{}",:\\1-e. ', "null"]), (text) => {
      expect(parseJson(text)).toEqual(strictly(text));
    }),
  );
});

test("no integer is rounded, and none within a string is touched", () => {
  fc.assert(
    fc.property(fc.bigInt(-(10n ** 30n), 10n ** 30n), (id) => {
      const wanted = { id: Number.isSafeInteger(Number(id)) ? Number(id) : String(id), note: `\\" ${id}` };
      const text = `{"note": ${JSON.stringify(wanted.note)}, "id": ${id}}`;
      expect(parseJson(text)).toEqual(wanted);
      expect(readScriptValue(text, 0).value).toEqual(wanted);
    }),
  );
  expect(parseJson("[0.12345678901234567890, 1234567890123456789.5e-3]")).toEqual([
    0.12345678901234568, 1234567890123456.8,
  ]);
});

test("JSON that nests past the limit is refused, however deep", () => {
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
  expect(parseJson(nested(MAX_JSON_NESTING))).toBeDefined();
  expect(parseJson(nested(MAX_JSON_NESTING + 1))).toBeUndefined();
  const { value } = readScriptValue(nested(100_000), 0);
  expect(JSON.stringify(value).length).toBeLessThan(3 * MAX_JSON_NESTING);
});

const SHOP = {
  items: [{ id: 1, tags: ["a", "b"] }, { id: 2, tags: [] }, { tags: null }],
  prices: { "1.5 l": 3, "*": 4 },
  "tags[]": ["odd"],
  none: [],
  nothing: null,
};

test.each([
  ["items.0.id", 1],
  ["$.items[1].id", 2],
  ["items.-3.tags.1", "b"],
  ["items.*.id", [1, 2]],
  ["items[*].tags.*", ["a", "b"]],
  ['prices["1.5 l"]', 3],
  ["prices.*", 4],
  ["tags[]", ["odd"]],
  ["$", SHOP],
  ["items.3", null],
  ["items.length", null],
  ["constructor", null],
  ["items.0.id.more", null],
])("the path %s", (path, value) => {
  expect(new JsonPath(path).valueIn(SHOP)).toEqual(value);
});

test.each([
  ["none", undefined],
  ["nothing", undefined],
  ["none.*.parts", undefined],
  ["itms", 'the JSON has only "items", "prices", "tags[]", "none", "nothing"'],
  ["items.id", '"items" is a list of 3'],
  ["items.*.tgs", '"items.*" has only "id", "tags"'],
  ["nothing.parts", '"nothing" is null'],
  ["nothing.*", '"nothing" is null'],
])("%s has no entries, and says whether it is lost", (source, loss) => {
  const path = new JsonPath(source);
  expect([path.entriesIn(SHOP), path.lossIn(SHOP)]).toEqual([[], loss]);
});

test.each(["items..id", "items[?(@.id)]", "items[0:2]", "items.", "items[0"])("%s is not a path", (source) => {
  expect(new JsonPath(source).isWellFormed).toBe(false);
});

test("the path of any keys and indexes leads to their value", () => {
  const step = fc.oneof(
    fc.nat(3),
    fc.string().filter((key) => !key.includes('"')),
  );
  const wrap = (inner, key) => (typeof key === "number" ? [...Array(key).fill(0), inner] : { [key]: inner });
  fc.assert(
    fc.property(fc.array(step, { maxLength: 5 }), jsonValue, (steps, value) => {
      const source = pathOf(steps.map(String));
      expect(new JsonPath(source).valueIn(steps.reduceRight(wrap, value))).toEqual(value);
    }),
  );
});

/** As a person or a minifier would write it. */
function asScript(value): string {
  const quoted = (text) => `'${JSON.stringify(text).slice(1, -1).replaceAll("'", "\\x27")}'`;
  if (typeof value === "string") return quoted(value);
  if (typeof value === "boolean") return value ? "!0" : "!1";
  if (value === null || typeof value !== "object") return String(value);
  if (Array.isArray(value)) return `[${value.map((entry) => `${asScript(entry)}, // ]\n`).join("")}]`;
  const member = ([key, inner]) => `${/^[a-z]+$/.test(key) ? key : quoted(key)} /* } */ : ${asScript(inner)},`;
  return `{${Object.entries(value).map(member).join("")}}`;
}

test("a script's value is read as JSON, as a literal, and as the argument of JSON.parse", () => {
  fc.assert(
    fc.property(jsonValue, (value) => {
      const json = JSON.stringify(value);
      for (const written of [json, asScript(value), `JSON.parse(${JSON.stringify(json)})`])
        expect(readScriptValue(`x = ${written}; go()`, 3)).toEqual({ value, end: written.length + 4 });
    }),
  );
});

test("any text is read to some end within it", () => {
  fc.assert(
    fc.property(signs([..."[]{}()\"'`,:\\/*\n1a$!+", "JSON.parse(", "\\u{", "${"]), (text) => {
      expect(readScriptValue(text, 0).end).toBeLessThanOrEqual(text.length);
    }),
    { numRuns: 2000 },
  );
});

test.each([
  ['{ a: base + "/x", b: function (c, d) { return "}" }, e: undefined, f: 1 }', { a: null, b: null, e: null, f: 1 }],
  ["{ a: 2 * 3, b: new Date(1, 2), go() {}, ...rest, c: `t` }", { a: null, b: null, c: "t" }],
  ["{ a: 0x1f, b: 1_000, c: 2n }", { a: null, b: null, c: null }],
  ["{ a: /[\"'}]/g, b: 1, c: 'x' }", { a: null, b: 1, c: "x" }],
  ["[1].concat(more)", undefined],
  ['"a" + b', undefined],
  ["1 ? a : b", undefined],
  ["null || other", undefined],
  ["trueValue", undefined],
  ["0x1f", undefined],
  ["{ a: 1", undefined],
])("what only running %s would tell is not guessed", (script, value) => {
  expect(readScriptValue(script, 0).value).toEqual(value);
});

const PAGE = new Page(`
  <script id="__NEXT_DATA__" type="application/json">{"page": "</b>"}</script>
  <script id="old" type="text/json"><!--{"a": 1}--></script>
  <script type="application/ld+json">{"@type": "Thing"}</script>
  <script>
    window.__STATE__ = window.__STATE__ || {};
    if (window.__STATE__ == [0]) my__STATE__ = [1];
    window["__STATE__"] = { stock: 3 }
    var text = '{"in": "a string"}';
    shop.cart = JSON.parse("[\\u00222\\u0022]");
    other.cart = ["not ours"];
  </script>`);

test.each([
  ["__NEXT_DATA__", [{ page: "</b>" }]],
  ["old", [{ a: 1 }]],
  ["window.__STATE__", [{ stock: 3 }]],
  ["__STATE__", [{ stock: 3 }]],
  ["text", [{ in: "a string" }]],
  ["shop.cart", [["2"]]],
  ["absent", []],
])("the page's JSON named %s", (name, values) => {
  expect(namedJson(PAGE, name)).toEqual(values);
});

test("all embedded JSON is found, but for JSON-LD and scripts that are not wanted", () => {
  const found = embeddedJson(PAGE, (_text, script) => script.attribs.id !== "old");
  expect(found).toEqual([{ page: "</b>" }, [1], { stock: 3 }, ["2"], ["not ours"]]);
});

test("a text is found in JSON, with the keys that read it", () => {
  const card = `<p data-boat='{"the name": "Tern"}'></p><script>window.shop = { boats: ["Gull", "Old tern"] }</script>`;
  expect(findInJson(new Page(card), "tern")).toEqual([
    { embedded_json: "[data-boat]::attr(data-boat)", json_path: '$["the name"]', text: "Tern" },
    { embedded_json: "window.shop", json_path: "boats.1", text: "Old tern" },
  ]);
  expect(findInJson(new Page('[{"price": 9.5}]'), "9.5")).toEqual([
    { embedded_json: null, json_path: "0.price", text: "9.5" },
  ]);
});

test("the Link header's next page is found among any others", () => {
  const title = signs([...'<>,;= "\\', "rel=next"]).map((text) => `; title=${JSON.stringify(text)}`);
  const other = title.map((parameter) => `</other>${parameter}; rel="next-archive"; rel=next`);
  const relation = fc.constantFrom("rel=next", 'rel="next"', 'REL = "last Next"');
  fc.assert(
    fc.property(fc.array(other), title, relation, fc.array(other), (before, own, rel, after) => {
      expect(nextInLinkHeader([...before, `</a?b=1,2;c>${own}; ${rel}`, ...after].join(", "))).toBe("/a?b=1,2;c");
      expect(nextInLinkHeader(before.join(", "))).toBeUndefined();
    }),
  );
});
