import { expect, test } from "vitest";
import { isListing } from "../../src/extract/listing.ts";
import { Page } from "../../src/html/page.ts";
import { links, prose } from "../helpers/server.ts";

const times = (count, write) => Array.from({ length: count }, (_, index) => write(index));
const paragraphs = (texts) => texts.map((text) => `<p>${text}</p>`).join("");
const section = (title, href, text) => `<div><h3><a href="${href}">${title}</a></h3><p>${text}</p></div>`;
const linked = (type) => `<script type="application/ld+json">${JSON.stringify({ "@type": type })}</script>`;

const HEADLINE = "<h1>The town's bridges</h1>";
const INTRODUCTION = paragraphs(prose("bridges").slice(0, 1));
const TEXT = paragraphs([...prose("bridges"), prose("tolls")[0]]);
const LINKS = links(...times(60, (index) => `/bridges/${index}`));
const TEASERS = times(20, (index) => section(`Plan ${index}`, `/plans/${index}`, prose(`plan ${index}`)[0])).join("");
const REPLIES = times(8, (index) => section("Re: Bridges", `/thread?p=${index}`, prose(`plan ${index}`)[0])).join("");

test.each([
  ["links under an introduction", HEADLINE + INTRODUCTION + LINKS, true],
  ["teasers under an introduction", HEADLINE + INTRODUCTION + TEASERS, true],
  [
    "a collection that also describes one product",
    linked("CollectionPage") + linked("Product") + HEADLINE + LINKS,
    true,
  ],
  ["a text, then many links", HEADLINE + TEXT + LINKS, false],
  ["a text, then many teasers", HEADLINE + TEXT + TEASERS, false],
  ["a text, then its chapter's contents", `${HEADLINE}${TEXT}<div class="toc">${LINKS}</div>`, false],
  ["links to its own sections", HEADLINE + links(...times(60, (index) => `bridges#${index}`)) + INTRODUCTION, false],
  ["a product among links to others", linked("Product") + HEADLINE + LINKS, false],
  ["a thread whose replies have linked headings", HEADLINE + REPLIES, false],
])("%s", (_, html, expected) => {
  expect(isListing(new Page(html, "https://example.com/bridges"))).toBe(expected);
});
