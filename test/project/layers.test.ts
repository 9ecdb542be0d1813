import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../helpers/workspace.ts";

const FRONT_ENDS = ["cli", "library", "server", "index.ts"];
const LAYERS = [
  ["core"],
  ["spider", "html", "net", "store"],
  ["extract", "render", "export", "archive"],
  ["crawl", "fleet", "eval", "train", "selectors"],
  ["authoring", "drift", "reports"],
  ["app"],
  FRONT_ENDS,
];
/** Each may import those before it. */
const APP_AREAS = [
  "runtime",
  "spiders",
  "items",
  "pages",
  "crawls",
  "archives",
  "upkeep",
  "scrapes",
  "jobs",
  "schedules",
  "overview",
  "webhooks",
  "admin",
  "index.ts",
];

const folderOf = (file) => file.split("/")[0];
const layerOf = (file) => LAYERS.findIndex((layer) => layer.includes(folderOf(file)));
const areaOf = (file) => APP_AREAS.indexOf(file.split("/")[1]);
const isFrontEnd = (file) => FRONT_ENDS.includes(folderOf(file));
const sourceOf = (file) => readFileSync(join(ROOT, "src", file), "utf8");

const files = readdirSync(join(ROOT, "src"), { recursive: true }).filter((file) => file.endsWith(".ts"));

const STATIC_IMPORT = /^(?:import|export) (type )?(?:[^";]* from )?"([^"]+)"/gm;
const LAZY_IMPORT = /(?:import|lazyPackage<.*>)\(\s*"([^"]+)"/g;

const imports = files.flatMap((file) => [
  ...Array.from(sourceOf(file).matchAll(STATIC_IMPORT), ([, type, name]) => ({ file, name, isType: Boolean(type) })),
  ...Array.from(sourceOf(file).matchAll(LAZY_IMPORT), ([, name]) => ({ file, name, isLazy: true })),
]);
const edges = imports
  .filter(({ name }) => name.startsWith("."))
  .map(({ file, name, ...kind }) => ({ from: file, to: normalize(join(dirname(file), name)), ...kind }));

/** Gives at least one cycle of each knot, as the way round it. */
function cyclesIn(all) {
  const cycles = new Set();
  const done = new Set();
  function visit(node, way) {
    if (way.includes(node)) cycles.add([...way.slice(way.indexOf(node)), node].join(" -> "));
    if (way.includes(node) || done.has(node)) return;
    for (const { from, to } of all) if (from === node && to !== node) visit(to, [...way, node]);
    done.add(node);
  }
  for (const { from } of all) visit(from, []);
  return [...cycles];
}

test("every folder has a layer, and imports from none after its own", () => {
  expect(edges.length).toBeGreaterThan(1000);
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
  expect(edges.filter(({ from, to }) => layerOf(to) > layerOf(from))).toEqual([]);
});

test("every use case has an area, and imports from none after its own", () => {
  const isInApp = (file) => folderOf(file) === "app";
  expect(files.filter((file) => isInApp(file) && areaOf(file) < 0)).toEqual([]);
  expect(edges.filter(({ from, to }) => isInApp(from) && isInApp(to) && areaOf(to) > areaOf(from))).toEqual([]);
});

test("no folders import each other in a cycle", () => {
  expect(
    cyclesIn([
      { from: "a", to: "b" },
      { from: "b", to: "a" },
    ]),
  ).toEqual(["a -> b -> a"]);
  expect(cyclesIn(edges.map(({ from, to }) => ({ from: folderOf(from), to: folderOf(to) })))).toEqual([]);
});

test("no files import each other in a cycle, even for types", () => {
  expect(cyclesIn(edges)).toEqual([]);
});

test("front ends import only app/index.ts, and types", () => {
  const inward = edges.filter(({ from, to }) => isFrontEnd(from) && !isFrontEnd(to) && to !== "app/index.ts");
  expect(inward.filter(({ isType }) => !isType)).toEqual([]);
});

test.each([
  ["the environment", /process\.env\b|"node:process"/],
  ["the current folder", /process\.(?:cwd|chdir)\b|\b(?:resolve|relative)\("\."/],
  ["the standard streams", /process\.std(?:in|out|err)\b|\bconsole\./],
  ["the process's arguments, signals and exit", /process\.(?:argv|exit|exitCode|on|once)\b/],
])("only front ends use %s", (_what, use) => {
  const withoutComments = (file) => sourceOf(file).replace(/^\s*(?:\/\/|\/?\*).*/gm, "");
  expect(files.filter((file) => !isFrontEnd(file) && use.test(withoutComments(file)))).toEqual([]);
});

test("importing app/index.ts loads no package, so that every command starts quickly", () => {
  const loaded = new Set(["app/index.ts"]);
  const isEager = ({ isType, isLazy }) => !isType && !isLazy;
  for (const file of loaded) for (const edge of edges) if (edge.from === file && isEager(edge)) loaded.add(edge.to);
  const packages = imports.filter((one) => loaded.has(one.file) && isEager(one) && !/^(?:\.|node:)/.test(one.name));
  expect(packages.filter(({ name }) => name !== "fastest-levenshtein")).toEqual([]);
});

test.each([
  [/^@crawlee\//, "crawl"],
  [/^playwright/, "render"],
  [/^(?:better-sqlite3|drizzle-orm|pg$)/, "store"],
  [/^bullmq$/, "fleet"],
  [/^(?:hono|@hono\/|@modelcontextprotocol\/)/, "server"],
  [/^commander$/, "cli"],
])("%s is imported only in %s", (pattern, folder) => {
  expect(new Set(imports.filter(({ name }) => pattern.test(name)).map(({ file }) => folderOf(file)))).toEqual(
    new Set([folder]),
  );
});
