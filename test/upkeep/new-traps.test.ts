import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { newSpider } from "../helpers/new-spider.ts";
import { html, reply, serve } from "../helpers/server.ts";
import { newsSite } from "../helpers/sites.ts";

let ids = 0;
const freshId = () => createHash("md5").update(String(++ids)).digest("hex");
const inEachLink = (spell) => (page) =>
  page.replace(/(<a [^>]*href=")(\/[^"?]*)"/g, (_all, tag, path) => `${tag}${spell(path)}"`);

const TRAPS = {
  sid: inEachLink((path) => `${path}?sid=${freshId()}`),
  jsessionid: inEachLink((path) => `${path};jsessionid=${freshId()}`),
  "a relative link": (page) => `${page}<a href="more/">More</a>`,
  "a return address": (page, url) => `${page}<a href="/?from=${encodeURIComponent(url)}">Home</a>`,
};

test.each(Object.keys(TRAPS))("new writes a spider that stores each article once, in spite of %s", async (name) => {
  const { routes, stories } = newsSite(16);
  const page = (request, response) => {
    const route = routes[request.url.replace(/[?;].*/, "").replace(/(?:more\/)+$/, "")] ?? reply(404);
    (typeof route === "function" ? route : html(TRAPS[name](route, request.url)))(request, response);
  };
  const site = await serve({ "*": page });
  const { space, file } = await newSpider(site.url, { requests: 40 });
  const summary = await space.crawl(file, { settings: { CLOSESPIDER_PAGECOUNT: 300 } });
  expect(summary.state).toBe("finished");
  expect((await space.items()).map(({ url }) => url).sort()).toEqual(stories.map(({ path }) => site.url + path).sort());
});
