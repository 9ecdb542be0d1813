import { readFileSync, statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startServer } from "../../src/server/server.ts";
import { apiIn, TOKEN } from "../helpers/api.ts";
import { workspace } from "../helpers/workspace.ts";

const BEARER = { authorization: `Bearer ${TOKEN}` };

/** Unlike `fetch`, this sends any Host and any path as it is. */
function send(url, path, { method = "GET", headers = {}, body } = {}) {
  return new Promise((resolve, reject) => {
    const sent = request(url, { path, method, headers }, async (reply) => {
      const text = Buffer.concat(await reply.toArray()).toString();
      resolve({ status: reply.statusCode, headers: reply.headers, text });
    });
    sent.on("error", reject).end(body);
  });
}

const start = (space, options, env = {}) =>
  startServer({ root: space.folder, ...space.options, env }, { port: 0, log: () => {}, ...options });

test("no route answers without the token, but for the web page's files and /healthz", async () => {
  const api = await apiIn(workspace());
  const documented = Object.entries(api.document.paths).flatMap(([path, operations]) =>
    Object.keys(operations).map((method) => ({ method: method.toUpperCase(), path })),
  );
  const answered = new Set();
  for (const { method, path } of [...api.routes, ...documented]) {
    const filled = path.replace(/:\w+(?:\{.*?\})?|\{\w+\}|\*/g, "1");
    for (const tried of method === "ALL" ? ["GET", "POST"] : [method]) {
      const { status } = await send(api.url, filled, { method: tried, headers: { authorization: "Bearer wrong" } });
      const bare = await send(api.url, filled, { method: tried });
      if (status !== 401 || bare.status !== 401) answered.add(`${tried} ${path}`);
    }
  }
  expect(documented.length).toBeGreaterThan(0);
  expect([...answered]).toEqual(["GET /healthz", "GET /"]);
});

test.each([
  "/healthz/../openapi.json",
  "/healthz/..%2fopenapi.json",
  "/openapi.json?/healthz",
  "//openapi.json",
  "/feeds/../metrics",
  `/openapi.json?token=${TOKEN}`,
])("%s does not pass for an open path", async (path) => {
  const api = await apiIn(workspace());
  expect((await send(api.url, path)).status).toBe(401);
});

test("only our own Host and Origin are served, port and all, and no reply allows another origin", async () => {
  const api = await apiIn(workspace(), { publicUrl: ["https://scrapai.example.org"] });
  const { port } = new URL(api.url);
  const statusWith = async (headers) =>
    (await send(api.url, "/metrics", { headers: { ...BEARER, ...headers } })).status;
  for (const host of [`localhost:${port}`, `LOCALHOST:${port}`, `[::1]:${port}`, "scrapai.example.org"])
    expect(await statusWith({ host }), host).toBe(200);
  for (const host of [`rebound.example:${port}`, "localhost", "localhost:1", `localhost.example:${port}`])
    expect(await statusWith({ host }), host).toBe(403);
  for (const origin of [api.url, "https://scrapai.example.org"]) expect(await statusWith({ origin })).toBe(200);
  for (const origin of ["null", "http://localhost:1", "http://scrapai.example.org", `https://127.0.0.1:${port}`])
    expect(await statusWith({ origin }), origin).toBe(403);
  const preflight = await send(api.url, "/v2/scrape", { method: "OPTIONS", headers: { origin: "http://localhost:1" } });
  expect(preflight.status).toBe(403);
  expect(Object.keys(preflight.headers).filter((name) => name.startsWith("access-control"))).toEqual([]);
});

test("a browser exchanges the token for a cookie, which only our own pages can use", async () => {
  const api = await apiIn(workspace());
  expect((await send(api.url, "/?token=wrong")).status).toBe(401);
  const { status, headers } = await send(api.url, `/?token=${TOKEN}`);
  expect({ status, to: headers.location }).toEqual({ status: 303, to: "/" });
  const [setCookie] = headers["set-cookie"];
  expect(setCookie).toMatch(/HttpOnly.*SameSite=Strict/);
  expect(setCookie).not.toContain(TOKEN);
  const [cookie] = setCookie.split(";");
  const statusFrom = async (site) =>
    (await send(api.url, "/docs", { headers: { cookie, "sec-fetch-site": site } })).status;
  expect(await statusFrom("same-origin")).toBe(200);
  expect(await statusFrom("same-site")).toBe(401);
  expect(JSON.stringify(api.logs)).not.toContain(TOKEN);
});

test("a token is made at the first start, for its owner's eyes, and kept", async () => {
  const space = workspace();
  const first = await start(space);
  onTestFinished(first.close);
  const second = await start(space);
  onTestFinished(second.close);
  const file = join(space.dataDir, "token");
  const token = readFileSync(file, "utf8").trim();
  expect(token).toMatch(/^[0-9a-f]{64}$/);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect([first.loginUrl, second.loginUrl]).toEqual([first, second].map(({ url }) => `${url}/?token=${token}`));
});

test.each([{}, { SCRAPAI_TOKEN: "short" }])("an address beyond loopback is refused with %j", async (env) => {
  await expect(start(workspace(), { host: "0.0.0.0" }, env)).rejects.toThrow(/SCRAPAI_TOKEN: other machines can reach/);
});

test("a port that is taken, and a public URL with a path, are named", async () => {
  const space = workspace();
  const { port } = new URL((await apiIn(space)).url);
  await expect(start(space, { port: Number(port) })).rejects.toThrow(/--port: .*EADDRINUSE/);
  await expect(start(space, { publicUrl: ["https://example.org/scrapai"] })).rejects.toThrow(/without a path/);
});
