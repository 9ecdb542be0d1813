import { existsSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { generate } from "selfsigned";
import { expect, test } from "vitest";
import { browserStatus, checkSession, removeSession, takeShot } from "../../src/app/index.ts";
import { startProxy } from "../helpers/proxy.ts";
import { article, articleSite, html, links, reply, serve } from "../helpers/server.ts";
import { crawlFile, crawlFileWithCli } from "../helpers/spider-run.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

const PASSWORD = "s3cret#p@ss";

test.each([
  { settings: { PROXY_FROM_START: true }, name: "DATACENTER" },
  { settings: { PROXY_TYPE: "residential" }, name: "RESIDENTIAL" },
  { settings: { PROXY_FROM_START: true, BROWSER_ENABLED: true, PROXY_TYPE: "office" }, name: "OFFICE" },
])("$settings sends every request through the proxy", async ({ settings, name }) => {
  const site = await serve(articleSite(2));
  const proxy = await startProxy("ada", PASSWORD);
  const space = workspace();
  const parts = `${name}_PROXY_USERNAME=ada\n${name}_PROXY_PASSWORD=${PASSWORD}\n${name}_PROXY_HOST=127.0.0.1\n${name}_PROXY_PORT=${proxy.port}\n`;
  space.write(".env", name === "RESIDENTIAL" ? parts : `${name}_PROXY_URL=${proxy.url}`);
  const { rows, said } = await crawlFile(spiderFor(site, settings), { space });
  expect(rows).toHaveLength(2);
  expect(site.requests.filter(({ headers }) => headers.via !== "test-proxy" || headers["proxy-authorization"])).toEqual(
    [],
  );
  expect(said + JSON.stringify(rows)).not.toContain("s3cret");
});

test("HTTPS is tunnelled, by the client and by the browser", async () => {
  const { private: key, cert } = await generate([{ name: "commonName", value: "127.0.0.1" }], {
    algorithm: "sha256",
    extensions: [{ name: "subjectAltName", altNames: [{ type: 7, ip: "127.0.0.1" }] }],
  });
  const site = await serve(articleSite(1), {
    scheme: "https",
    create: (handler) => createServer({ key, cert }, handler),
  });
  const proxy = await startProxy("ada", PASSWORD);
  const space = workspace();
  const env = { OFFICE_PROXY_URL: proxy.url, NODE_EXTRA_CA_CERTS: space.write("ca.pem", cert) };
  // Node reads NODE_EXTRA_CA_CERTS only when a process starts.
  const spider = spiderFor(site, { PROXY_FROM_START: true });
  expect((await crawlFileWithCli(spider, { space, env, args: ["--proxy-type", "office"] })).rows).toHaveLength(1);
  expect(new Set(proxy.seen.splice(0))).toEqual(new Set([`127.0.0.1:${site.port}`]));
  // The browser does not know that authority, and can only find that out through the tunnel.
  expect((await space.cli(["inspect", site.url, "--browser", "--proxy-type", "office"], { env })).stderr).toContain(
    "ERR_CERT",
  );
  expect(proxy.seen).toContain(`127.0.0.1:${site.port}`);
});

test("a crawl that needs a proxy never goes without it, and never shows its password", async () => {
  const site = await serve(articleSite(1));
  const proxy = await startProxy("ada", "another");
  const spider = spiderFor(site, { PROXY_TYPE: "residential", RETRY_ENABLED: false });
  expect((await crawlFile(spider, { failsWith: "config" })).said).toContain("Set RESIDENTIAL_PROXY_URL");
  const env = { RESIDENTIAL_PROXY_URL: `http://ada:s3cret@127.0.0.1:${proxy.port}` };
  const { said } = await crawlFile(spider, { failsWith: "nothing_fetched", env });
  expect(said).toMatch(/407/);
  expect(said).not.toContain("s3cret");
  expect(site.requests).toEqual([]);
  expect((await crawlFile(spider, { env, input: { settings: { PROXY_TYPE: "none" } } })).rows).toHaveLength(1);
});

test("a saved login is private, reaches its own host alone, and stops the crawl when it expires", async () => {
  const other = await serve({ "*": article("elsewhere") }, { host: "127.0.0.2" });
  let token = "t0ken";
  const members = (page) => (request, response) =>
    html(request.headers.cookie === `sid=${token}` ? page : "<h1>Members</h1><p>Please sign in again</p>")(
      request,
      response,
    );
  const site = await serve({
    "/enter": reply(200, { "content-type": "text/html", "set-cookie": "sid=t0ken; HttpOnly" }, "Welcome"),
    "/": members(links("/a/1", `${other.url}/a/2`)),
    "/a/1": members(article("members")),
  });
  const space = workspace();
  const session = (...args) => space.cli(["session", ...args]);
  const spider = (more) =>
    spiderFor(
      site,
      { SESSION: "club", SESSION_EXPIRED_SIGNAL: "please sign in", DELTAFETCH_ENABLED: false, ...more },
      { allowed_domains: ["127.0.0.1", "127.0.0.2"] },
    );
  expect((await crawlFile(spider(), { space, failsWith: "config" })).said).toContain("scrapai session login club");

  const saved = await session("login", "club", `${site.url}/enter`, "--headless");
  const file = join(space.dataDir, "sessions/club.json");
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const listed = await session("list", "--json");
  expect(listed.json()).toMatchObject([{ name: "club", cookies: 1, hosts: ["127.0.0.1"] }]);
  for (const BROWSER_ENABLED of [true, false]) {
    const { rows, said } = await crawlFile(spider({ BROWSER_ENABLED }), { space });
    expect(rows.map(({ title }) => title)).toEqual(["Report on members", "Report on elsewhere"]);
    expect(JSON.stringify([rows, said, saved, listed, other.requests])).not.toContain("t0ken");
  }
  expect((await space.cli(["inspect", `${site.url}/a/1`, "--session", "club"])).stdout).toContain(
    "title: Report on members",
  );
  const check = { name: "club", url: `${site.url}/a/1`, loggedOutText: "Please sign in" };
  expect(await space.run(checkSession, check)).toMatchObject({ name: "club" });

  token = "renewed";
  expect(await session("check", check.name, check.url, "--signal", check.loggedOutText)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no longer works"),
  });
  expect((await crawlFile(spider(), { space, failsWith: "session_expired" })).said).toContain("the login has expired");
  expect(await space.items()).toHaveLength(2);
  await expect(space.run(removeSession, { name: "../scrapai" })).rejects.toMatchObject({ code: "config" });
  await session("remove", "club");
  expect(existsSync(file)).toBe(false);
});

test("the background browser starts, takes pictures, restarts and stops", async () => {
  const other = await serve({ "*": "" }, { host: "127.0.0.2" });
  const site = await serve({ "/": `<h1>Hello</h1><img src="${other.url}/picture">` });
  const space = workspace();
  const browser = async (...args) => (await space.cli(["browser", ...args, "--json"])).json();
  await expect(space.run(takeShot, { url: site.url })).rejects.toMatchObject({ code: "browser_not_running" });
  try {
    const { pid } = await browser("start");
    expect(await browser("status")).toMatchObject({ running: true, pid });
    const { path } = await browser("shot", site.url);
    expect(path).toBe("data/default/127_0_0_1/analysis/page.png");
    expect(readFileSync(join(space.folder, path)).subarray(1, 4).toString()).toBe("PNG");
    expect(other.requests).toEqual([]);
    expect((await browser("restart")).pid).not.toBe(pid);
  } finally {
    await browser("stop");
  }
  expect(await space.run(browserStatus)).toEqual({ running: false });
});
