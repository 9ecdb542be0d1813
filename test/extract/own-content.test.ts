import { expect, test } from "vitest";
import { extract } from "../../src/index.ts";
import { prose } from "../helpers/server.ts";

const [first, second, third] = prose("the bridge");
const html = `<title>Report on the bridge</title><article><div class="lead"><p>${first} <b>Really.</b></p></div><p>${second}</p><p>${third}</p></article>`;

async function markdownWith(FIELDS) {
  return (await extract(html, { settings: { FIELDS } })).article.markdown;
}

test("text that a content directive leaves out does not live on in the Markdown", async () => {
  expect(await markdownWith({ content: { css: ".lead", to_text: true } })).toBe(`${first} Really.`);
  expect(await markdownWith({ content: { css: ".lead", to_markdown: true } })).toBe(`${first} **Really.**`);
});

test("the chain's Markdown stays if the directive reads the same words, or the spider asks for it", async () => {
  const whole = await markdownWith({});
  expect(whole).toContain("**Really.**");
  expect(await markdownWith({ content: { css: "article", to_text: true } })).toBe(whole);
  expect(await markdownWith({ content: { from: "markdown" } })).toBe(whole);
  expect(await markdownWith({ content: { css: ".lead", to_text: true }, markdown: { from: "markdown" } })).toBe(whole);
});
