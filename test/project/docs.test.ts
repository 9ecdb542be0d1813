import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { referenceFiles } from "../../scripts/reference.mjs";
import { ROOT } from "../helpers/workspace.ts";

const read = (path) => readFileSync(join(ROOT, path), "utf8");

test("the schema and the reference pages are those of the code; `npm run reference` rewrites them", async () => {
  for (const [path, text] of Object.entries(await referenceFiles())) expect(read(path), path).toBe(text);
});

const MANUAL = readdirSync(join(ROOT, "docs"), { recursive: true })
  .filter((file) => file.endsWith(".md"))
  .map((file) => join("docs", file));

const withoutCodeBlocks = (page) => read(page).replace(/^```[\s\S]*?^```$/gm, "");

function linksOf(page) {
  return Array.from(
    withoutCodeBlocks(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g),
    ([, path, anchor]) => ({
      page,
      file: path ? join(dirname(page), path) : page,
      anchor,
    }),
  );
}

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(page) {
  return Array.from(withoutCodeBlocks(page).matchAll(/^#+ (.+)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test("every link between the docs leads to a file, and to a heading in it", () => {
  const links = ["README.md", ...MANUAL].flatMap(linksOf);
  expect(links.length).toBeGreaterThan(10);
  expect(links.filter(({ file }) => !existsSync(join(ROOT, file)))).toEqual([]);
  expect(links.filter(({ file, anchor }) => anchor && !anchorsOf(file).includes(anchor))).toEqual([]);
});

test("the index leads to every page, and the page on extractors to each of those", () => {
  const listed = ["docs/README.md", "docs/choosing-an-order.md"].flatMap(linksOf).map(({ file }) => file);
  expect(MANUAL.filter((page) => page !== "docs/README.md" && !listed.includes(page))).toEqual([]);
});

test("the lockfile names no registry", () => {
  expect(read("package-lock.json")).not.toMatch(/"resolved": "https?:\/\/(?!registry\.npmjs\.org\/)/);
});
