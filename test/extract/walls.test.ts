import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { WALL_REASONS } from "../../src/core/outcomes.ts";
import { wallOf } from "../../src/extract/walls/wall.ts";
import { Page } from "../../src/html/page.ts";
import { extract } from "../../src/index.ts";
import { buildSpider } from "../../src/spider/spider.ts";
import { article, links, prose, serve } from "../helpers/server.ts";
import { ROOT, spiderFor, workspace } from "../helpers/workspace.ts";

const FOLDER = join(ROOT, "test/fixtures/walls");
const BOT_CHECK = readFileSync(join(ROOT, "test/fixtures/cases/bot-check-as-article.html"), "utf8");
const REASON_OF = {
  consent: "consent_wall",
  login: "login_wall",
  paywall: "paywall",
  "bot-check": "bot_check",
  "soft-404": "soft_404",
  "app-shell": "app_shell",
};

async function verdicts(isWanted) {
  const files = readdirSync(FOLDER).filter((file) => file.endsWith(".html") && isWanted(file.split("--")[0]));
  return Promise.all(
    files.map(async (file) => {
      const { attempts } = await extract(readFileSync(join(FOLDER, file)), { url: "https://example.com/story" });
      return { file, reason: attempts.at(-1).reason, expected: REASON_OF[file.split("--")[0]] };
    }),
  );
}

test("nine walls in ten are rejected, nearly all as their own kind", async () => {
  const walls = await verdicts((kind) => kind !== "keep");
  expect(walls).toHaveLength(160);
  expect(walls.filter(({ reason }) => WALL_REASONS.includes(reason)).length).toBeGreaterThanOrEqual(144);
  expect(walls.filter(({ reason, expected }) => reason === expected).length).toBeGreaterThanOrEqual(140);
});

test("of articles written to look like walls, nine in ten are kept", async () => {
  const articles = await verdicts((kind) => kind === "keep");
  expect(articles).toHaveLength(40);
  expect(articles.filter(({ reason }) => reason !== null).length).toBeLessThanOrEqual(3);
});

test("an empty shell says that it needs playwright, and REJECT_WALLS lets a wall through", async () => {
  const { attempts } = await extract(
    '<title>An application</title><div id="root"></div><script src="/app.js"></script>',
  );
  expect(attempts[0]).toMatchObject({ reason: "app_shell", message: expect.stringContaining("playwright") });
  expect((await extract(BOT_CHECK, { settings: { REJECT_WALLS: false } })).article).not.toBeNull();
});

test("a crawl reports a bot check, does not run its script, and keeps the item that it hides", async () => {
  const site = await serve({ "/": links("/a/1"), "/a/1": article("bridges") });
  const space = workspace();
  const spider = spiderFor(site, { EXTRACTOR_ORDER: ["learned", "playwright"], DELTAFETCH_ENABLED: false });
  await space.crawl(spider);
  site.routes["/a/1"] = `${BOT_CHECK}<script src="/challenge.js"></script>`;
  expect((await space.crawl(spider)).reasons[0]).toMatchObject({ outcome: "rejected", reason: "bot_check" });
  expect(site.hits("/challenge.js")).toBe(0);
  expect(await space.items()).toMatchObject([{ title: "Report on bridges" }]);
});

test.each([
  ["is inside a nav that is never closed", `<nav><h1>Report on bridges</h1><p>${prose("bridges").join("<p>")}`],
  [
    "is about JavaScript",
    `<h1>Report on bridges</h1><p>${prose("JavaScript").concat(prose("JavaScript maps")).join("<p>")}`,
  ],
])("a page whose text %s is no empty shell", (_, body) => {
  const page = new Page(`<div id="app">${body}</div><script src="/app.js"></script>`);
  expect(wallOf(page, buildSpider({}).settings)).toBeUndefined();
});

test.each([
  [
    "Sharing a calendar",
    "A shared calendar shows only when you are busy. For privacy, the titles of events stay hidden unless you allow them in the settings. You can stop sharing at any time.",
  ],
  [
    "Our allotments",
    "The society lets forty plots beside the river. We keep members' details only to send the yearly bill, as our privacy notice explains. The waiting list is about two years long.",
  ],
  [
    "How to block bad robots",
    "Badly written robots can flood a site with requests. Block them in the firewall by IP address, or deny their user agent in the server's configuration. Check the access log afterwards.",
  ],
  [
    "Password rules",
    "A password needs twelve characters. After five failed attempts to log in, the account is locked until an administrator resets it. Members of the staff group may use single sign-on.",
  ],
  [
    "Deleting a page",
    "A deleted page is moved to the bin, where it can be found for thirty days. Links to its address then give an error. After that it is removed for good.",
  ],
])("a short page on a wall's subject is kept: %s", async (title, text) => {
  const html = `<title>${title} | Help</title><nav><a href="/">Help</a></nav><h1>${title}</h1><p>${text}</p>`;
  expect((await extract(html)).article?.content).toBe(text);
});
