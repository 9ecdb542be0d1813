import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { OPTIMISE_LATE } from "./test/helpers/node-flags.ts";

const ALL = ["test/**/*.test.ts"];
/** These run on both databases. `TEST_ALL_ON_POSTGRES=1` adds the rest, of which a few look into SQLite's file. */
const STORE_SUITE = [
  "test/store/store.test.ts",
  "test/cli/{row-exports,search}.test.ts",
  "test/crawl/{redirects,scope}.test.ts",
  "test/monitoring/{changes,edits,quiet-days,rows}.test.ts",
  "test/server/{checklist-spiders,export,feeds,firecrawl-crawl-jobs,items,jobs,mistakes,outcomes,overview,spiders,webhooks}.test.ts",
  "test/upkeep/{reextract,rows-reextract,why}.test.ts",
];

// The timeout is generous, since tests start processes and browsers, and none measures speed.
// Files share a process, which saves loading the source for each. So a test must undo whatever global state it sets.
const shared = {
  setupFiles: ["test/helpers/setup.ts"],
  testTimeout: 120_000,
  isolate: false,
  execArgv: OPTIMISE_LATE,
  // A test names the source, and Node itself loads the build, as for users and threads. Vite's modules run far slower.
  alias: [{ find: /^(?:\.\.\/)+src\/(.*)\.ts$/, replacement: fileURLToPath(new URL("dist/$1.js", import.meta.url)) }],
  server: { deps: { external: [/\/dist\//] } },
};

export default defineConfig({
  test: {
    globalSetup: ["test/helpers/global-setup.ts"],
    // Much of a test's time is spent waiting for delays and retries.
    maxWorkers: 3,
    projects: [
      { test: { ...shared, name: "default", include: ALL } },
      {
        test: {
          ...shared,
          name: "postgres",
          include: process.env.TEST_ALL_ON_POSTGRES ? ALL : STORE_SUITE,
          provide: { onPostgres: true },
        },
      },
    ],
  },
});
