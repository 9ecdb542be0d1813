import fc from "fast-check";
import { expect, test } from "vitest";
import { CssSelector } from "../../src/html/css.ts";
import { matchText, outerHtml } from "../../src/html/match.ts";
import { Page } from "../../src/html/page.ts";
import { compileSelector } from "../../src/html/selector.ts";
import { selectorFor } from "../../src/html/selector-for.ts";

const select = (source, html) => compileSelector(source).select(new Page(html).document);

test.each([
  "table > tr > td",
  "table > tbody > tr > td",
  "//table/tr/td",
  "//table/tbody/tr/td",
  "/html/body/table/tr[1]/td",
])("%s matches with or without a tbody in the source", (source) => {
  for (const html of ["<table><tr><td>cell</table>", "<table><tbody><tr><td>cell</td></tr></tbody></table>"]) {
    expect(select(source, html).map(matchText)).toEqual(["cell"]);
  }
});

test.each([
  ["p::text", [" one ", " three"]],
  ["p ::text", [" one ", "two", " three"]],
  ["a::attr(href)", ["/x?a=1&b=2"]],
  ["a", ['<a href="/x?a=1&amp;b=2">two</a>']],
  ["//p/text()", [" one ", " three"]],
  ["//a/@href", ["/x?a=1&b=2"]],
  ["xpath:normalize-space(//p[has-class('lead')])", ["one two three"]],
])("%s gives what it gives in Scrapy", (source, expected) => {
  expect(select(source, '<p class="big lead"> one <a href="/x?a=1&amp;b=2">two</a> three</p>').map(outerHtml)).toEqual(
    expected,
  );
});

test("the selector made for an element finds that element first", () => {
  const tags = [
    "<div>",
    '<div class="a">',
    '<p id="b">',
    "<span>",
    '<span class="a x:y">',
    "</div>",
    "</p>",
    "</span>",
    "text",
  ];
  const property = fc.property(fc.array(fc.constantFrom(...tags), { maxLength: 12 }), (pieces) => {
    const page = new Page(pieces.join(""));
    for (const element of page.elements)
      expect(new CssSelector(selectorFor(page, element)).select(page.document, 1)[0] === element).toBe(true);
  });
  fc.assert(property);
});
