import { expect, test } from "vitest";
import { article, serve } from "../helpers/server.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

const URLS = 200_000;
/** This heap is too small to hold all those requests until the transaction ends. */
const SMALL_HEAP = "--max-old-space-size=64";

test("a long queue of new requests is written as it grows, and not kept in memory", async () => {
  const site = await serve({ "*": article("ferries") });
  const GENERATED_URLS = [{ template: `${site.url}/a/{n}`, vars: { n: { type: "range", from: 1, to: URLS } } }];
  const space = workspace();
  const file = space.write("test.json", spiderFor(site, { GENERATED_URLS, CONCURRENT_REQUESTS: 1 }));
  const { status } = await space.cli(["crawl", file, "--limit", "1"], { env: { NODE_OPTIONS: SMALL_HEAP } });
  expect(status).toBe(0);
  expect(space.query("select count(*) as urls from urls")).toEqual([{ urls: URLS + 1 }]);
});
