import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { referenceFiles } from "../../scripts/reference.mjs";
import { ROOT } from "../helpers/workspace.ts";

const read = (path) => readFileSync(join(ROOT, path), "utf8");

test("the schema and the reference pages are those of the code; `npm run reference` rewrites them", async () => {
  for (const [path, text] of Object.entries(await referenceFiles())) expect(read(path), path).toBe(text);
});

test("every link between the docs leads to a file", () => {
  const pages = readdirSync(join(ROOT, "docs"), { recursive: true }).filter((file) => file.endsWith(".md"));
  const targets = ["README.md", ...pages.map((page) => join("docs", page))].flatMap((page) =>
    Array.from(read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g), ([, target]) => join(dirname(page), target)),
  );
  expect(targets.length).toBeGreaterThan(10);
  expect(targets.filter((target) => !existsSync(join(ROOT, target)))).toEqual([]);
});

test("the lockfile names no registry", () => {
  expect(read("package-lock.json")).not.toMatch(/"resolved": "https?:\/\/(?!registry\.npmjs\.org\/)/);
});
