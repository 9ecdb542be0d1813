import { expect, test, vi } from "vitest";
import { browserProcesses } from "../helpers/processes.ts";
import { articleSite, serve } from "../helpers/server.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

async function renderedCrawl(pages) {
  const site = await serve(articleSite(pages));
  const space = workspace();
  const spider = spiderFor(site, { EXTRACTOR_ORDER: ["playwright"], PLAYWRIGHT_WAIT_SELECTOR: "article, ul" });
  const running = space.start(["crawl", space.write("s.json", spider), "--json"], { env: { TMPDIR: space.folder } });
  const processes = () => browserProcesses(space.folder);
  return {
    ...running,
    processes,
    browsers: () => processes().filter(({ command }) => !command.includes("--type=")),
    underWay: () => vi.waitFor(() => expect(site.pages().length).toBeGreaterThan(4), { timeout: 60_000 }),
    expectNoneLeft: () => vi.waitFor(() => expect(processes()).toEqual([]), { timeout: 15_000 }),
  };
}

test("40 pages share one browser, whose processes do not pile up or stay behind", { timeout: 400_000 }, async () => {
  const { done, processes, browsers, underWay, expectNoneLeft } = await renderedCrawl(40);
  await underWay();
  const [playwrights, ours] = Array.from(browsers()[0].command.matchAll(/--disable-features=([\w,]+)/g), ([, list]) =>
    list.split(","),
  );
  expect(playwrights.filter((feature) => !ours.includes(feature))).toEqual([]);
  const seen = new Set();
  let most = 0;
  const watch = setInterval(() => {
    for (const { pid } of browsers()) seen.add(pid);
    most = Math.max(most, processes().length);
  }, 1000);
  const result = await done;
  clearInterval(watch);
  expect(result.json().sources).toEqual({ playwright: 40 });
  expect(result.stderr).toBe("");
  expect(seen.size).toBeGreaterThan(0);
  expect(most).toBeLessThan(50);
  await expectNoneLeft();
});

test("a browser that dies is replaced, and no page is lost", async () => {
  const { done, browsers, underWay, expectNoneLeft } = await renderedCrawl(16);
  await underWay();
  process.kill(browsers()[0].pid, "SIGKILL");
  const result = await done;
  expect(result.stderr).toContain("The browser died; starting another.");
  expect(result.json()).toMatchObject({ items: 16, failed: 0 });
  await expectNoneLeft();
});

test.each(["SIGINT", "SIGKILL"])("%s to the crawl leaves no browser behind", async (signal) => {
  const { child, done, underWay, expectNoneLeft } = await renderedCrawl(100);
  await underWay();
  child.kill(signal);
  await done;
  await expectNoneLeft();
});
