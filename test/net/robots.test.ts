import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { machineFor } from "../../src/app/runtime/machine.ts";
import { MAX_ROBOTS_BYTES } from "../../src/core/limits.ts";
import { silent } from "../../src/core/log.ts";
import { Fetcher } from "../../src/crawl/visit/fetcher.ts";
import { RobotsCache } from "../../src/crawl/visit/robots-cache.ts";
import { parseRobots } from "../../src/net/robots-rules.ts";
import { buildSpider } from "../../src/spider/spider.ts";
import { redirect, reply, serve } from "../helpers/server.ts";
import { workspace } from "../helpers/workspace.ts";

function allows(file, path, agent = "scrapai/1.0") {
  return parseRobots(Buffer.from(file), agent).disallowingLine(`https://example.com${path}`) === undefined;
}

const forAll = (...lines) => ["User-agent: *", ...lines].join("\n");

test.each([
  ["/*?filter[", "/shop?filter[size]=2", "/shop?filter=2"],
  ["/*?filter[", "/shop?filter%5bsize%5d=2", "/shop?filters"],
  ["/*?filter%5B", "/shop?filter[size]=2", "/shop"],
  ["/*|", "/a|b", "/ab"],
  ["/%7Eada", "/~ada/notes", "/ada"],
  ["/~ada", "/%7eada", "/%257Eada"],
  ["/foo/%62%61%7A", "/foo/baz", "/foo/BAZ"],
  ["/ツ", "/%e3%83%84", "/%E3%83%85"],
  ["/%E3%83%84", "/ツ", "/ヅ"],
  ["/*?q=it's", "/find?q=it's", "/find?q=its"],
  ["/a-%2A.html", "/a-*.html", "/a-b.html"],
  ["/price-%24", "/price-$5", "/price-"],
  ["/a$b", "/a$b", "/a"],
  ["/a%2Fb", "/a%2fb", "/a/b"],
  ["/*?", "/a?b", "/a%3Fb"],
  ["/go?to=https://a.example", "/go?to=https%3A%2F%2Fa.example", "/go?to=https"],
  ["/*/feed", "/go?to=/feed", "/feed"],
  ["/*%", "/a%20b", "/ab"],
  ["/*ab*b$", "/abab", "/ab"],
  ["/", "/robots.txt.old", "/robots.txt"],
])("Disallow: %s bars %s and not %s", (pattern, barred, free) => {
  const file = forAll(`Disallow: ${pattern}`);
  expect([allows(file, barred), allows(file, free)]).toEqual([false, true]);
});

test("a file in Latin-1 bars the URLs that have its bytes", () => {
  expect(allows(Buffer.from(forAll("Disallow: /año"), "latin1"), "/a%F1o")).toBe(false);
});

test("the longest rule decides and Allow wins a tie, however the rules and the URL are escaped", () => {
  const spelled = (characters) =>
    fc.array(fc.tuple(fc.constantFrom(...characters), fc.constantFrom("plain", "upper", "lower")), { maxLength: 4 });
  const plain = (parts) => `/${parts.map(([character]) => character).join("")}`;
  const spell = ([character, how]) => {
    if (how === "plain" || "/*".includes(character)) return character;
    const escaped = Buffer.from(character).toString("hex").replace(/../g, "%$&");
    return how === "upper" ? escaped.toUpperCase() : escaped;
  };
  const written = (parts) => `/${parts.map(spell).join("")}`;
  const rule = fc.record({ allow: fc.boolean(), parts: spelled("x~[|ñ/**"), end: fc.constantFrom("", "", "$") });
  const sizeOf = ({ parts, end }) => plain(parts).replaceAll("ñ", "%C3%B1").length + end.length;
  const property = fc.property(fc.array(rule, { maxLength: 8 }), spelled("x~[|ñ/"), (rules, path) => {
    const matching = rules.filter(({ parts, end }) =>
      new RegExp(`^${plain(parts).replace(/[[|]/g, "\\$&").replaceAll("*", ".*")}${end}`).test(plain(path)),
    );
    const longest = Math.max(...matching.map(sizeOf));
    const expected = matching.length === 0 || matching.some((one) => one.allow && sizeOf(one) === longest);
    const lines = rules.map(({ allow, parts, end }) => `${allow ? "Allow" : "Disallow"}: ${written(parts)}${end}`);
    expect(allows(forAll(...lines), written(path))).toBe(expected);
  });
  fc.assert(property, { numRuns: 2000 });
});

test.each([
  "AcmeBot",
  "acmebot/2 (+https://example.com/bot)",
  "Mozilla/5.0 (compatible; AcmeBot/1.0)",
  "Mozilla/5.0 (compatible; AcmeBot; +https://example.com/bot)",
  "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; AcmeBot/1.0) Chrome/120.0 Safari/537.36",
  "Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/130.0 AcmeBot/1.0",
  "Mozilla/5.0 (Macintosh) Version/17.0 Safari/605.1 (AcmeBot/0.1; +http://example.com/bot)",
])("%s obeys the group for AcmeBot, and no other", (agent) => {
  const others = ["*", "Mozilla/4.0 (compatible; Grabber)", "Acme", "bot", "Linux", "Chrome", "example.com"];
  const barred = `${others.map((name) => `User-agent: ${name}\n`).join("")}Disallow: /\n`;
  const file = `${barred}User-agent: ACMEBOT/3\nDisallow: /a`;
  expect([allows(file, "/a", agent), allows(file, "/b", agent), allows(barred, "/b", agent)]).toEqual([
    false,
    true,
    false,
  ]);
});

test.each([
  ["a Sitemap line ends no group", "User-agent: scrapai\nSitemap: /s\nUser-agent: b\nDisallow: /a", false],
  ["nor does a blank line", "User-agent: scrapai\n\nUser-agent: b\n\nDisallow: /a", false],
  ["nor a Crawl-delay among the agents", "User-agent: scrapai\nCrawl-delay: 1\nUser-agent: b\nDisallow: /a", false],
  ["a Crawl-delay that stands apart does", "User-agent: *\nCrawl-delay: 1\n\nUser-agent: b\nDisallow: /", true],
  ["so does an empty Disallow", "User-agent: *\nDisallow:\nUser-agent: b\nDisallow: /", true],
  ["our groups are merged", "User-agent: scrapai\nDisallow: /b\nUser-agent: Scrapai\nDisallow: /a", false],
  ["our group without rules allows all", "User-agent: *\nDisallow: /\nUser-agent: scrapai", true],
  ["a rule before any group is ignored", "Disallow: /\nUser-agent: *\nDisallow: /b", true],
  ["comments, tabs and bare returns are read", "\ufeffuser-agent\t: * # all\rDISALLOW :\t/a # old", false],
])("%s", (_name, file, isAllowed) => {
  expect(allows(file, "/a")).toBe(isAllowed);
});

/** The rules as a new crawl would get them, or the error. */
async function readRobots(site, settings = {}, access = {}) {
  // 127.0.0.2 stands for a public host: it may be reached, and is not the spider's own.
  const spider = buildSpider({ settings: { RETRY_ENABLED: false, ...settings } }, { startUrls: [site.url] });
  const names = spider.scope.names.bind(spider.scope);
  spider.scope.names = (host) => names(host) || host === "127.0.0.2";
  const fetcher = new Fetcher(spider, { ...machineFor(await workspace().runtime(), spider), ...access }, silent);
  onTestFinished(() => fetcher.close());
  const cache = new RobotsCache(fetcher, spider.settings, silent);
  return cache.of(site.url, fetcher.net.throttles.of(new URL(site.url).host), new AbortController().signal);
}

test("five redirects to another host are followed, without the spider's headers and cookies", async () => {
  const hops = Object.fromEntries([1, 2, 3, 4].map((hop) => [`/${hop}`, redirect(`/${hop + 1}`)]));
  const other = await serve({ ...hops, "/5": forAll("Disallow: /a") }, { host: "127.0.0.2" });
  const site = await serve({ "/robots.txt": redirect(`${other.url}/1`) });
  const robots = await readRobots(
    site,
    { DEFAULT_REQUEST_HEADERS: { Authorization: "Bearer secret", Cookie: "own=secret" } },
    { login: { cookies: [{ name: "id", value: "secret", domain: "127.0.0.2", path: "/" }] } },
  );
  expect([robots.disallowingLine(`${site.url}/a`), robots.disallowingLine(`${site.url}/b`)]).toEqual([2, undefined]);
  expect(JSON.stringify(site.requests)).toContain("secret");
  expect(JSON.stringify(other.requests)).not.toContain("secret");
});

test("a redirect to a private address that nobody named is not followed, and allows nothing", async () => {
  const inner = await serve({}, { host: "127.0.0.3" });
  const site = await serve({ "/robots.txt": redirect(`${inner.url}/robots.txt`) });
  expect(await readRobots(site)).toMatchObject({
    code: "robots_unavailable",
    message: expect.stringMatching(/redirects to 127\.0\.0\.3.*a private address/),
  });
  expect(inner.requests).toEqual([]);
});

test("a rule that the size limit cuts short is not obeyed", async () => {
  const start = forAll("Disallow: /a", "#").padEnd(MAX_ROBOTS_BYTES - "\nAllow: /a".length, "-");
  const site = await serve({ "/robots.txt": `${start}\nAllow: /a/public` });
  expect((await readRobots(site)).disallowingLine(`${site.url}/a/private`)).toBe(2);
});

test("the HTTP cache keeps robots.txt for a day, or for as long as the server is away", async () => {
  const site = await serve({ "/robots.txt": forAll("Disallow: /a") });
  const machine = { cacheFolder: workspace().folder };
  const barsA = async () =>
    (await readRobots(site, { HTTPCACHE_ENABLED: true }, machine)).disallowingLine(`${site.url}/a`) !== undefined;
  expect([await barsA(), await barsA(), site.requests.length]).toEqual([true, true, 1]);
  vi.setSystemTime(Date.now() + 25 * 3600_000);
  onTestFinished(() => vi.useRealTimers());
  site.routes["/robots.txt"] = (request) => request.destroy();
  expect(await barsA()).toBe(true);
  site.routes["/robots.txt"] = reply(404);
  expect(await barsA()).toBe(false);
});
