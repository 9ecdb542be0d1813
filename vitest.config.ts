import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    setupFiles: ["test/helpers/setup.ts"],
    // Generous, since tests start processes and browsers, and none measures speed.
    testTimeout: 90_000,
    // Much of a test's time is spent waiting for delays and retries.
    maxWorkers: 3,
  },
});
