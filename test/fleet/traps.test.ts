import { randomBytes } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { startWorker, submitTo } from "../helpers/fleet.ts";
import { postgresDatabase } from "../helpers/postgres.ts";
import { article, html, serve } from "../helpers/server.ts";
import { pathsOf, spiderFor, workspace } from "../helpers/workspace.ts";

test("two workers escape a session id, a pile and a calendar together", async () => {
  const database = postgresDatabase();
  const workers = await Promise.all(["a", "b"].map((name) => startWorker(database.url, name)));
  onTestFinished(() => {
    for (const { child } of workers) child.kill("SIGKILL");
  });
  const anchors = (...paths) =>
    paths.map((path) => `<a href="${path}?sid=${randomBytes(16).toString("hex")}">On</a>`).join("");
  const page = (request, response) => {
    const [, kind, number] = request.url.split(/[/?]/);
    const menu = anchors("/", "/a/1", "/a/2", "/a/3", "/news/", "/year/2031");
    const onward = { news: anchors("more/"), year: anchors(`/year/${Number(number) + 1}`) }[kind] ?? "";
    html(kind === "a" ? article(`plan ${number}`, { after: menu }) : menu + onward)(request, response);
  };
  const site = await serve({ "/robots.txt": "", "*": page });
  const space = workspace(database);
  const run = await submitTo(space, spiderFor(site, { CLOSESPIDER_PAGECOUNT: 400 }), { shards: 2, wait: true });
  expect(run.state).toBe("finished");
  expect(pathsOf(await space.items())).toEqual(["/a/1", "/a/2", "/a/3"]);
});
