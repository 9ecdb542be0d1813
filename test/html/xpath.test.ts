import { createRequire } from "node:module";
import fc from "fast-check";
import { expect, test } from "vitest";
import { CssSelector } from "../../src/html/css.ts";
import { matchText } from "../../src/html/match.ts";
import { Page } from "../../src/html/page.ts";
import { compileSelector } from "../../src/html/selector.ts";
import { viewOf } from "../../src/html/xpath/view.ts";
import { XPathSelector } from "../../src/html/xpath.ts";
import { elementSelector } from "../../src/spider/values.ts";

const xpath = createRequire(import.meta.url)("xpath");

const AXES = `self child descendant descendant-or-self parent ancestor ancestor-or-self following following-sibling
  preceding preceding-sibling`.split(/\s+/);
const PREDICATES =
  `1;2;0;1.5;last();last() - 1;position() < 3;position() = 2;position() > 1;position() mod 2 = 1;@class;
  @class = "a";not(b);. = "x";count(*);count(preceding-sibling::*) = 1;following::b[1];../b;//b[2];b | i`.split(/;\s*/);
const TAGS = ["<div>", "<div class=a>", "<b id=k>", "<i id=j class=c>", "</div>", "</b>", "</i>", "x", "y"];

const predicates = fc
  .array(fc.constantFrom(...PREDICATES), { maxLength: 2 })
  .map((all) => all.map((one) => `[${one}]`).join(""));
const step = fc.oneof(
  fc
    .tuple(fc.constantFrom(...AXES), fc.constantFrom("*", "node()", "div", "b", "text()"), predicates)
    .map(([axis, name, filters]) => `/${axis}::${name}${filters}`),
  fc.tuple(fc.constantFrom("//*", "//b", "/*", "//text()"), predicates).map((parts) => parts.join("")),
  fc.constantFrom("/..", "/@class"),
);
const path = fc
  .tuple(fc.constantFrom(".", ".", "", 'id("j k")'), fc.array(step, { minLength: 1, maxLength: 3 }))
  .map(([start, steps]) => start + steps.join(""));
const expression = fc.oneof(
  path,
  fc.tuple(path, path).map((sides) => sides.join(" | ")),
  fc.tuple(path, predicates, step).map(([inner, filters, last]) => `(${inner})${filters}${last}`),
  path.map((inner) => `concat(count(${inner}), "/", ${inner}, "/", boolean(${inner}))`),
);

test("paths give what the package's own, slower evaluation gives", () => {
  const markup = fc.array(fc.constantFrom(...TAGS), { minLength: 8, maxLength: 24, size: "max" });
  const agrees = fc.property(markup, expression, fc.nat(), (tags, source, place) => {
    const { elements } = new Page(tags.join(""));
    const theirs = xpath.parse(source);
    const ours = new XPathSelector(source);
    const placeOf = (match) => (typeof match === "string" ? match : elements.indexOf(match));
    // The second reading meets what the first has left in the caches.
    for (const root of [elements[place % elements.length], elements.at(-1)]) {
      const value = theirs.evaluate({ node: viewOf(root) });
      const matches = value.toArray?.().map((view) => view.element ?? view.nodeValue ?? elements[0]);
      const expected = (matches ?? [value.stringValue()]).map(placeOf);
      expect(ours.select(root, 1).map(placeOf)).toEqual(expected.slice(0, 1));
      expect(ours.select(root).map(placeOf)).toEqual(expected);
      if (ours.givesElements) expect(expected.filter((match) => typeof match === "string")).toEqual([]);
    }
  });
  fc.assert(agrees, { seed: 1, numRuns: 400 });
});

test.each(["//p", " ./p", "../p", "(//p)[1]", "/*", "/*/*/p", "xpath:p", "xpath: count(//p)"])(
  "%s is XPath",
  (source) => {
    expect(compileSelector(source)).toBeInstanceOf(XPathSelector);
  },
);

test.each([".p", 'a[href^="/"]', "/* the lead */ p"])("%s is CSS", (source) => {
  expect(compileSelector(source)).toBeInstanceOf(CssSelector);
});

test("a name with a prefix is a name like any other", () => {
  const { document } = new Page('<p><shop:price shop:unit="kg">4</shop:price>');
  expect(compileSelector("//p/shop:price[@shop:unit]").select(document).map(matchText)).toEqual(["4"]);
});

test.each([
  ["//p[@id", "is not an XPath expression for elements: its brackets do not pair up"],
  ["//p[@id='a]", "a quote is not closed"],
  ["//p/", "does not follow the grammar"],
  ["xpath:", "does not follow the grammar"],
  ["//a::attr(href)", '"::text" and "::attr()" are CSS'],
  ["//p::text", '"::text" and "::attr()" are CSS'],
  ["//p/sibling::a", 'has no axis "sibling"'],
  ["//aside[contains(@class)]", "contains() has too few arguments"],
  ["//aside[not(a, b)]", "not() has too many arguments"],
  ["//aside[count('a')]", "count() takes nodes"],
  ["//aside[string(a)/b]", "work on nodes"],
  ["//aside[ends-with(., 'a')]", 'has no function "ends-with"'],
  ["//aside[@id = $id]", "it uses a variable"],
  ["//a/@href", "it selects text"],
  ["//a | //p/node()", "it selects text"],
  ["xpath:count(//a)", "it selects text"],
])("%s is refused before any page is read", (source, problem) => {
  expect(elementSelector.safeParse(source).error.issues[0].message).toContain(problem);
});

test.each(["td/text()", "@href", "count(a)", "following-sibling::dd", "."])(
  "%s, which lacks its prefix, gets that advice",
  (source) => {
    expect(elementSelector.safeParse(source).error.issues[0].params.fix).toContain('put "xpath:" before it');
  },
);
