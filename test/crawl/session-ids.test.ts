import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { explainUrl } from "../../src/app/index.ts";
import { withoutSessionIds } from "../../src/core/session-ids.ts";
import { article, html, links, serve } from "../helpers/server.ts";
import { pathsOf, spiderFor, workspace } from "../helpers/workspace.ts";

const hex = (seed) => createHash("md5").update(String(seed)).digest("hex");
const afterHost = (items) => items.map(({ url }) => url.replace(/^\w+:\/\/[^/]+/, "")).sort();
/** A crawl that is caught stops here, and fails its test. */
const BOUNDED = { CLOSESPIDER_PAGECOUNT: 150 };

const SPELLINGS = {
  sid: (path, id) => `${path}?sid=${hex(id)}`,
  PHPSESSID: (path, id) => `${path}?PHPSESSID=${hex(id)}`,
  jsessionid: (path, id) => `${path};jsessionid=${hex(id)}.node1`,
  "ASP.NET": (path, id) => `/(S(${hex(id)}))${path}`,
  "a counter": (path, id) => `${path}?session=${id}`,
};

/** Each page links to the home page and to every article, with a fresh id in each link. */
async function sessionSite(spell, extra = () => "") {
  const paths = ["/a/1", "/a/2", "/a/3"];
  let ids = 0;
  const menu = () =>
    ["/", ...paths].map((path) => `<a href="${spell(path, ++ids)}">${path}</a>`).join(" ") + extra(ids);
  const page = (request, response) => {
    const number = /\/a\/(\d+)/.exec(request.url)?.[1];
    html(number ? article(`plan ${number}`, { after: menu() }) : menu())(request, response);
  };
  return { ...(await serve({ "/robots.txt": "", "*": page })), paths };
}

test.each(Object.keys(SPELLINGS))("a fresh session id in each link (%s) gives each article once", async (name) => {
  const site = await sessionSite(SPELLINGS[name]);
  const space = workspace();
  const spider = spiderFor(site, BOUNDED);
  expect(await space.crawl(spider)).toMatchObject({ state: "finished", changes: { new: 3, changed: 0 } });
  expect(afterHost(await space.items())).toEqual(["/a/1", "/a/2", "/a/3"]);
  expect(await space.run(explainUrl, { spider: "test", url: site.url + SPELLINGS[name]("/a/2", 9999) })).toMatchObject({
    outcome: "stored",
  });

  site.paths.push("/a/4");
  expect(await space.crawl(spider)).toMatchObject({ state: "finished", changes: { new: 1, changed: 0 } });
  expect(await space.crawl(spider)).toMatchObject({ pages: 1, changes: { new: 0 } });
  expect(await space.crawl(spider, { refresh: true })).toMatchObject({ changes: { new: 0, changed: 0 } });
  expect(afterHost(await space.items())).toEqual(site.paths);
});

test("a request keeps its session id, which the site may need", async () => {
  const site = await sessionSite(SPELLINGS.PHPSESSID);
  await workspace().crawl(spiderFor(site, BOUNDED));
  expect(site.pages().map(({ url }) => url.includes("PHPSESSID"))).toEqual([false, true, true, true]);
});

test("a session id is escaped where the home page is never the same, and over stops and starts", async () => {
  const site = await sessionSite(SPELLINGS.sid, (ids) => `Visitor ${ids}`);
  const space = workspace();
  for (let stop = 0; stop < 3; stop++) await space.crawl(spiderFor(site, { CLOSESPIDER_PAGECOUNT: 3 }));
  expect(await space.crawl(spiderFor(site, BOUNDED))).toMatchObject({ state: "finished" });
  expect(pathsOf(await space.items())).toEqual(["/a/1", "/a/2", "/a/3"]);
});

test("a redirect that hands out a session id gives no second item", async () => {
  let ids = 0;
  const story = (request, response) =>
    request.url.includes("?")
      ? html(article("the pier"))(request, response)
      : response.writeHead(302, { location: `/a/1?PHPSESSID=${hex(++ids)}` }).end();
  const site = await serve({ "/": links("/a/1"), "/a/1": story });
  const space = workspace();
  for (let day = 0; day < 2; day++) await space.crawl(spiderFor(site, { DELTAFETCH_ENABLED: false }));
  expect(afterHost(await space.items())).toEqual(["/a/1"]);
});

test.each(["sid", "PHPSESSID"])("items that were stored with a %s keep their ids, and gain no copy", async (name) => {
  const site = await sessionSite(SPELLINGS[name]);
  const space = workspace();
  await space.crawl(spiderFor(site, { ESCAPE_TRAPS: false }), { limit: 12 });
  const before = await space.items();
  expect(before).toHaveLength(12);

  expect(await space.crawl(spiderFor(site, BOUNDED))).toMatchObject({
    state: "finished",
    changes: { new: 0, changed: 0, removed: 0 },
    reasons: expect.arrayContaining([expect.objectContaining({ reason: "trap" })]),
  });
  expect(await space.items()).toEqual(before);
  for (const { id, url } of before)
    expect(await space.run(explainUrl, { spider: "test", url })).toMatchObject({ item_id: id });
  await space.crawl(spiderFor(site, BOUNDED), { refresh: true });
  expect((await space.items()).map(({ id }) => id)).toEqual(before.map(({ id }) => id));
});

test.each([
  ["a number", (number) => number],
  ["32 hex digits", hex],
])("a sid that is a story's id (%s) loses no story, although its forms are all alike", async (_name, idOf) => {
  const ids = Array.from({ length: 12 }, (_, number) => idOf(number));
  const forms = ["share", "mail", "report", "save"];
  const routes = {
    "/": links("/a/story?sid=gone1234", "/a/story?sid=gone2345", ...ids.slice(0, 6).map((id) => `/a/story?sid=${id}`)),
    ...Object.fromEntries(forms.map((form) => [`/a/${form}`, article(`how to ${form} a story`)])),
  };
  for (const [number, id] of ids.entries()) {
    const after = links(...forms.map((form) => `/a/${form}?sid=${id}`), `/a/story?sid=${ids[(number + 1) % 12]}`);
    routes[`/a/story?sid=${id}`] = article(`story ${number}`, { after });
  }
  const site = await serve(routes);
  const space = workspace();
  await space.crawl(spiderFor(site));
  expect(afterHost(await space.items()).filter((path) => path.includes("story"))).toEqual(
    ids.map((id) => `/a/story?sid=${id}`).sort(),
  );
});

test("numbered notices with one title and nearly one text are all kept", async () => {
  const paths = [1, 2, 3, 4, 5].map((sid) => `/a/notice?sid=${sid}`);
  const notice = (path) =>
    article("road works").replace("</article>", `<p>Lane ${path.at(-1)} is closed.</p></article>`);
  const site = await serve({ "/": links(...paths), ...Object.fromEntries(paths.map((path) => [path, notice(path)])) });
  expect(await workspace().crawl(spiderFor(site))).toMatchObject({ items: 5 });
});

test("a section's number that its articles carry along hides no section", async () => {
  const routes = { "/": links("/section?sid=1") };
  for (let sid = 1; sid <= 8; sid++) {
    const shared = [1, 2, 3, 4].map((number) => `/a/${number}?sid=${sid}`);
    routes[`/section?sid=${sid}`] = links(...shared, `/a/own-${sid}?sid=${sid}`, `/section?sid=${sid + 1}`);
    routes[`/a/own-${sid}`] = article(`section ${sid}`);
    routes[`/a/${sid}`] = article(`plan ${sid}`);
  }
  const site = await serve(routes);
  const space = workspace();
  await space.crawl(spiderFor(site));
  expect(await space.items()).toHaveLength(4 + 8);
});

test.each([
  ["/p?sid=1&a=2", "/p?a=2"],
  ["/p?a=2&CFID=1&CFTOKEN=2", "/p?a=2"],
  ["/p?CFID=1&CFTOKEN=2#/top", "/p#/top"],
  ["/p;jsessionid=A1?a=2", "/p?a=2"],
  ["/p?s=cats&id=7&side=left", "/p?s=cats&id=7&side=left"],
])("%s without what may be a session id is %s", (url, bare) => {
  expect(withoutSessionIds(url)).toBe(bare);
});
