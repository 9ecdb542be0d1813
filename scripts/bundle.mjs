// Joins the modules that a process or a thread loads into a few files, since Node spends longer on finding and reading
// over a thousand small ones than a short command spends on its work. It runs after tsc, whose single files remain
// for the types, the tests and the benchmarks.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "rolldown";
import { licencesOf } from "./bundled-licences.mjs";
import { ROOT } from "./steps.mjs";

/** Where processes and threads start. Each replaces tsc's file, so no other module may import a value from one. */
const STARTS = [
  "cli/main",
  "cli/background-browser",
  "crawl/threads/page-thread",
  "app/runtime/thread-worker",
  "app/items/text-work",
  "store/sqlite/side-work",
];
/** These are native, or look for files beside their own, so Node loads them from node_modules. */
const LEFT_OUT = ["better-sqlite3", "bullmq", "pg", "piscina", "playwright-core"];
/** These are both imported and loaded by `lazyPackage`, and one copy must serve both. */
const LOADED_BOTH_WAYS = ["feedsmith", "jsonc-parser", "markdown-it", "yaml"];
/** The bundled packages ask for these only for features that scrapai does not use. */
const NEVER_LOADED = ["canvas", "got-scraping"];

/** `core/package-files.ts` counts on being two folders deep, here as in tsc's files. */
const FOLDER = join(ROOT, "dist/bundle");

/** @satisfies {import("rolldown").BuildOptions} */
const COMMON = {
  cwd: ROOT,
  platform: "node",
  external: [...LEFT_OUT, ...LOADED_BOTH_WAYS, ...NEVER_LOADED],
  onLog: (level, log, report) => report(level === "warn" ? "error" : level, log),
};

/** The library shares its chunks with the command line, so a plugin that imports "scrapai" gets the running classes. */
function bundleOurCode() {
  const starts = Object.fromEntries(STARTS.map((name) => [name, `src/${name}.ts`]));
  return build({
    ...COMMON,
    input: { ...starts, "bundle/index": "src/index.ts" },
    output: { dir: "dist", chunkFileNames: "bundle/[name]-[hash].js", comments: false },
  });
}

/** `lazyPackage` is synchronous, so it needs CommonJS. @param {string} name */
function bundleLazyPackage(name) {
  const entry = "lazy-package.cjs";
  return build({
    ...COMMON,
    input: entry,
    plugins: [
      {
        name: "require the package",
        resolveId: (id) => (id === entry ? join(ROOT, entry) : null),
        load: (id) => (id === join(ROOT, entry) ? `module.exports = require("${name}");` : null),
      },
    ],
    output: {
      dir: join(FOLDER, "packages", name),
      format: "cjs",
      entryFileNames: "index.cjs",
      chunkFileNames: "[name]-[hash].cjs",
      comments: false,
    },
  });
}

const { BUNDLED_PACKAGES } = await import(pathToFileURL(join(ROOT, "dist/core/lazy.js")).href);
rmSync(FOLDER, { recursive: true, force: true });
const bundles = await Promise.all([bundleOurCode(), ...BUNDLED_PACKAGES.map(bundleLazyPackage)]);
const files = bundles.flatMap(({ output }) => output);
const modules = files.flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
writeFileSync(join(FOLDER, "LICENSES.txt"), licencesOf(modules));
