import Database from "better-sqlite3";
import { describe, expect, test, vi } from "vitest";
import { articleSite, html, serve } from "../helpers/server.ts";
import { CLI, pathsOf, spiderFor, workspace } from "../helpers/workspace.ts";

const COUNT = 60;
const CONCURRENCY = 4;
const STACK_TRACE = /\n\s+at /;

/** A site that answers slowly enough for a crawl to be caught in the middle. */
async function slowCrawl() {
  const pages = articleSite(COUNT);
  const slowly = (body) => (request, response) => setTimeout(() => html(body)(request, response), 150);
  const site = await serve(Object.fromEntries(Object.entries(pages).map(([path, body]) => [path, slowly(body)])));
  const space = workspace();
  const args = ["crawl", space.write("test.json", spiderFor(site, { CONCURRENT_REQUESTS: CONCURRENCY }))];
  const midway = () =>
    vi.waitFor(() => expect(site.pages().length).toBeGreaterThan(15), { timeout: 60_000, interval: 10 });
  const articleRequests = () => site.pages().filter(({ path }) => path !== "/").length;
  async function expectResumes() {
    const second = await space.cli([...args, "--json"]);
    expect(second.json()).toMatchObject({ resumed: true, state: "finished" });
    expect(pathsOf(await space.items())).toEqual(Object.keys(pages).slice(1).sort());
  }
  return { site, space, args, midway, articleRequests, expectResumes };
}

describe("a crawl that is cut short", () => {
  test("by kill -9 repeats only the requests in flight", async () => {
    const { space, args, midway, articleRequests, expectResumes } = await slowCrawl();
    const { child, done } = space.start(args);
    await midway();
    child.kill("SIGKILL");
    await done;
    await expectResumes();
    expect(articleRequests()).toBeLessThanOrEqual(COUNT + CONCURRENCY);
  });

  test.each([
    ["SIGINT", 130],
    ["SIGTERM", 143],
  ])("by %s prints its summary and repeats nothing", async (signal, status) => {
    const { space, args, midway, articleRequests, expectResumes } = await slowCrawl();
    const { child, done } = space.start(args);
    await midway();
    child.kill(signal);
    expect(await done).toMatchObject({
      status,
      stdout: expect.stringMatching(/was interrupted[\s\S]*again to resume/),
    });
    await expectResumes();
    expect(articleRequests()).toBe(COUNT);
  });

  test("by a disk that takes no more says so, and keeps what was stored", async () => {
    const { space, args, expectResumes } = await slowCrawl();
    const first = await space.cli(args, {
      command: ["bash", "-c", 'ulimit -f 2000 && exec "$@"', "bash", process.execPath, CLI],
    });
    expect(first).toMatchObject({ status: 1, stderr: expect.stringMatching(/scrapai\.db: .*full/) });
    expect(first.stderr).not.toMatch(STACK_TRACE);
    expect((await space.items()).length).toBeGreaterThan(0);
    await expectResumes();
  });

  test("by another program's lock says so, and keeps what was stored", async () => {
    const { space, args, midway, expectResumes } = await slowCrawl();
    const { done } = space.start(args);
    await midway();
    const other = new Database(space.database);
    other.exec("begin immediate");
    const first = await done;
    other.close();
    expect(first).toMatchObject({ status: 1, stderr: expect.stringMatching(/scrapai\.db: the database is locked/) });
    expect(first.stderr).not.toMatch(STACK_TRACE);
    await expectResumes();
  });
});

test("during a crawl, show works and another spider crawls, but the same spider is refused", async () => {
  const site = await serve({ ...articleSite(3), "/a/2": () => {} });
  const other = await serve(articleSite(30));
  const space = workspace();
  const args = ["crawl", space.write("test.json", spiderFor(site))];
  const { child } = space.start(args);
  await vi.waitFor(async () => expect(await space.items()).toHaveLength(2), { timeout: 60_000, interval: 200 });
  const [shown, second, same] = await Promise.all([
    space.cli(["show", "test", "--json"]),
    space.cli(["crawl", space.write("other.json", spiderFor(other, {}, { name: "other" })), "--json"]),
    space.cli(args),
  ]);
  expect(child.exitCode).toBeNull();
  expect(shown.json()).toHaveLength(2);
  expect(second.json().items).toBe(30);
  expect(same).toMatchObject({ status: 1, stderr: expect.stringContaining("is being crawled right now") });
});

test("two spiders that start at once on a new database both finish", async () => {
  const site = await serve(articleSite(100));
  const space = workspace();
  const crawls = ["one", "two"].map((name) =>
    space.cli(["crawl", space.write(`${name}.json`, spiderFor(site, {}, { name })), "--json"]),
  );
  expect((await Promise.all(crawls)).map((result) => result.json().items)).toEqual([100, 100]);
});
