import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../helpers/workspace.ts";

const LAYERS = [
  ["core"],
  ["spider", "html", "net", "store"],
  ["extract", "render", "export"],
  ["crawl", "fleet", "eval", "train", "selectors"],
  ["authoring", "drift", "reports"],
  ["app"],
  ["cli", "library", "index.ts"],
];

const folderOf = (file) => file.split("/")[0];
const layerOf = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));

const files = readdirSync(join(ROOT, "src"), { recursive: true }).filter((file) => file.endsWith(".ts"));
const imports = files.flatMap((file) =>
  Array.from(
    readFileSync(join(ROOT, "src", file), "utf8").matchAll(/(?:from |import\(|lazyPackage<.*>\()"([^"]+)"/g),
    ([, name]) => ({ file, name }),
  ),
);
const edges = imports
  .filter(({ name }) => name.startsWith("."))
  .map(({ file, name }) => ({ file, from: folderOf(file), to: folderOf(normalize(join(dirname(file), name))) }))
  .filter(({ from, to }) => from !== to);

test("every folder has a layer, and imports from none below its own", () => {
  expect(edges.length).toBeGreaterThan(100);
  expect(files.filter((file) => layerOf(folderOf(file)) < 0)).toEqual([]);
  expect(edges.filter(({ from, to }) => layerOf(to) > layerOf(from))).toEqual([]);
});

test("no folders import each other in a cycle", () => {
  let left = edges;
  for (let size = 0; size !== left.length; ) {
    size = left.length;
    const importers = new Set(left.map(({ from }) => from));
    left = left.filter(({ to }) => importers.has(to));
  }
  expect(left).toEqual([]);
});

test.each([
  [/^@crawlee\//, "crawl"],
  [/^playwright/, "render"],
  [/^(?:better-sqlite3|drizzle-orm|pg$)/, "store"],
  [/^(?:bullmq|prom-client)$/, "fleet"],
  [/^commander$/, "cli"],
])("%s is imported only in %s", (pattern, folder) => {
  expect(new Set(imports.filter(({ name }) => pattern.test(name)).map(({ file }) => folderOf(file)))).toEqual(
    new Set([folder]),
  );
});
