import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { extract } from "../../src/index.ts";
import { ROOT } from "../helpers/workspace.ts";

const FOLDER = join(ROOT, "test/fixtures/cases");
const names = readdirSync(FOLDER).flatMap((file) => /^(.+)\.html$/.exec(file)?.slice(1) ?? []);
const collapse = (text) => text.replace(/\s+/g, " ");

function expectFields(article, expected) {
  for (const field of ["title", "author"]) if (field in expected) expect(article[field]).toBe(expected[field]);
  if (expected.date?.includes("T")) expect(Date.parse(article.published_date)).toBe(Date.parse(expected.date));
  else if ("date" in expected) expect(article.published_date?.slice(0, 10) ?? null).toBe(expected.date);
}

test.each(names)("%s", async (name) => {
  const expected = JSON.parse(readFileSync(join(FOLDER, `${name}.json`), "utf8"));
  const { article } = await extract(readFileSync(join(FOLDER, `${name}.html`)), { url: expected.url });
  expect(article === null).toBe(expected.rejected ?? false);
  if (!article) return;
  expectFields(article, expected);
  const text = collapse(article.content);
  for (const snippet of expected.with ?? []) expect(text).toContain(collapse(snippet));
  for (const snippet of expected.without ?? []) expect(text).not.toContain(collapse(snippet));
  for (const snippet of expected.once ?? []) expect(text.split(collapse(snippet)), snippet).toHaveLength(2);
  for (const snippet of expected.markdown_with ?? []) expect(article.markdown).toContain(snippet);
});
