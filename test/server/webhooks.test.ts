import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { apiIn } from "../helpers/api.ts";
import { addItems, eventually, hookOn, receiver, upTo } from "../helpers/receiver.ts";
import { reply, serve } from "../helpers/server.ts";
import { fakeClock } from "../helpers/time.ts";
import { workspace } from "../helpers/workspace.ts";

/** `sell` shows these prices, and crawls them from outside the server. */
async function shopIn(space) {
  const site = await serve({});
  space.write("spiders/shop.json", {
    start_urls: [`${site.url}/`],
    callbacks: {
      good: {
        rows: { selector: "li", key: ["name"] },
        extract: { name: { css: "b::text" }, price: { css: "i::text" } },
      },
    },
    settings: { AUTOTHROTTLE_ENABLED: false, RETRY_TIMES: 0 },
  });
  function sell(prices) {
    const rows = Object.entries(prices).map(([name, price]) => `<li><b>${name}</b> <i>${price}</i></li>`);
    site.routes["/"] = `<ul>${rows.join("")}</ul>`;
    return space.command(["crawl", "shop"]);
  }
  return { site, sell };
}

async function started() {
  const space = workspace();
  return { space, api: await apiIn(space) };
}

describe("what is sent", () => {
  test("every change and each crawl's end, in order, though the server was down", async () => {
    const { space, api } = await started();
    const hook = await hookOn(api);
    await api.close();
    const { sell } = await shopIn(space);
    await sell({ kettle: 10, tray: 5, apron: 7 });
    await sell({ kettle: 12, tray: 5 });
    await sell({ kettle: 10, tray: 5, apron: 8 });

    const again = await apiIn(space);
    await hook.caughtUp(again);
    expect(hook.line()).toEqual([1, 2, 3, "crawl.finished", 4, 5, "crawl.finished", 6, 7, "crawl.finished"]);
    const told = hook.changes().map(({ change, item, previous_values }) => {
      return [change, item.metadata.name, item.metadata.price, previous_values?.price, item.removed_at !== null];
    });
    expect(told).toEqual([
      ["new", "kettle", "10", undefined, false],
      ["new", "tray", "5", undefined, false],
      ["new", "apron", "7", undefined, false],
      ["changed", "kettle", "12", "10", false],
      ["removed", "apron", "7", undefined, true],
      ["changed", "kettle", "10", "12", false],
      ["new", "apron", "8", undefined, false],
    ]);
    expect(hook.messages()[1]).toMatchObject({
      webhook: hook.id,
      project: "default",
      data: { spider: "shop", run: 1, state: "finished", stop_reason: null, items: 3, outcomes: { stored: 1 } },
    });
    expect(await hook.status(again)).toMatchObject({
      state: "active",
      last_seq: 7,
      last_error: null,
      next_try_at: null,
    });

    await again.post(`${hook.path}/replay`, { after: 4 });
    await hook.caughtUp(again);
    expect(hook.line().slice(10)).toEqual([5, "crawl.finished", 6, 7, "crawl.finished"]);
  });

  test("only the spider, the project, the events and the kinds of change that were asked for", async () => {
    const { space, api } = await started();
    const { sell } = await shopIn(space);
    await sell({ kettle: 10, tray: 5, apron: 7 });
    const ofShop = await hookOn(api, { spider: "shop" });
    const fromStart = await hookOn(api, { after: 0, events: ["items.changed"] });
    const removals = await hookOn(api, { events: ["items.changed"], changes: ["removed"] });
    const crawls = await hookOn(api, { events: ["crawl.finished"] });
    const elsewhere = await hookOn(api, {}, "?project=other");
    await addItems(space, 1);
    await addItems(space, 1, { project: "other" });
    await sell({ kettle: 12, tray: 5 });

    for (const hook of [ofShop, fromStart, removals, crawls, elsewhere]) await hook.caughtUp();
    expect(ofShop.line()).toEqual([6, 7, "crawl.finished"]);
    expect(fromStart.line()).toEqual([1, 2, 3, 4, 6, 7]);
    expect(removals.line()).toEqual([7]);
    expect(crawls.line()).toEqual(["crawl.finished"]);
    expect(elsewhere.line()).toEqual([5]);
    expect((await api.get(`webhooks/${elsewhere.id}`)).status).toBe(404);
  });

  test("a failed crawl and a failed health check, but no check that passes", async () => {
    const { space, api } = await started();
    const { site, sell } = await shopIn(space);
    await sell({ kettle: 10 });
    const hook = await hookOn(api);
    expect((await space.command(["health", "--offline"])).status).toBe(0);
    site.routes["/"] = reply(403);
    await space.command(["crawl", "shop"]);
    expect((await space.command(["health", "shop"])).status).toBe(1);
    await hook.caughtUp();
    expect(hook.messages()).toMatchObject([
      { type: "crawl.finished", data: { state: "failed", items: 0 } },
      {
        type: "health.failed",
        data: { spider: "shop", diagnosis: "block", findings: [{ check: "access" }, { check: "crawling" }] },
      },
    ]);
  });

  test("a health check's message does not name the server's folder", async () => {
    const { space, api } = await started();
    const hook = await hookOn(api);
    const { webhooks } = await (await space.runtime()).store();
    const findings = [{ check: "crawling", message: `${space.folder}/spiders/shop.yaml: is not valid YAML.` }];
    const data = { spider: "shop", diagnosis: "broken", findings, advice: null };
    await webhooks.announce({ id: 1, project: "default", name: "shop" }, { type: "health.failed", at: "", data });
    await hook.caughtUp();
    expect(hook.messages()[0].data.findings[0].message).toBe("./spiders/shop.yaml: is not valid YAML.");
  });

  test("batches of at most 100 changes, and an item that is too large as its id", async () => {
    const { space, api } = await started();
    await addItems(space, 150);
    await addItems(space, 1, { content: "long ".repeat(220_000) });
    await addItems(space, 3, { content: "é ".repeat(130_000) });
    const hook = await hookOn(api, { after: 0 });
    await hook.caughtUp();
    expect(hook.messages().map(({ data }) => data.changes.length)).toEqual([100, 53, 1]);
    expect(hook.line()).toEqual(upTo(154));
    expect(hook.changes().filter(({ too_large }) => too_large)).toEqual([
      {
        seq: 151,
        change: "new",
        at: expect.any(String),
        spider: "test",
        changed_fields: [],
        item: { id: 151 },
        too_large: true,
      },
    ]);
  });
});

describe("a receiver that fails", () => {
  test("gets the same message again, for days, and delays no other", async () => {
    const clock = fakeClock();
    const { space, api } = await started();
    const [failing, silent, working] = [
      await hookOn(api, { headers: { Authorization: "Bearer hush" } }),
      await hookOn(api),
      await hookOn(api),
    ];
    failing.answer = () => 503;
    silent.answer = () => new Promise(() => {});
    await addItems(space, 2);
    await working.caughtUp();
    expect(await silent.status()).toMatchObject({ waiting: 2, attempts: [] });
    for (const failures of [1, 2, 3]) {
      await eventually(async () => expect((await failing.status()).failures).toBeGreaterThanOrEqual(failures));
      clock.pass(24 * 20);
    }
    await addItems(space, 1);
    await working.caughtUp();
    expect(working.line()).toEqual([1, 2, 3]);

    const status = await failing.status();
    expect(status).toMatchObject({
      state: "failing",
      last_seq: 0,
      waiting: 3,
      last_error: "HTTP 503 Service Unavailable",
    });
    expect(status.failing_since).toMatch(/^2025-06-01/);
    expect(status.attempts[0]).toMatchObject({
      message_id: failing.calls[0].id,
      status: 503,
      reply: "not today",
      after: 0,
    });
    expect(new Set(failing.calls.map(({ id, raw }) => id + raw)).size).toBe(1);
    const metrics = (await api.get("/metrics")).text;
    expect(metrics).toContain(`scrapai_webhook_waiting{webhook="${failing.id}"} 3`);
    expect(metrics).toMatch(/scrapai_webhook_attempts_total\{type="items.changed",result="failed"\} [3-9]/);

    failing.answer = () => 200;
    clock.pass(1);
    await api.post(`${failing.path}/retry`);
    await failing.caughtUp();
    expect(failing.line()).toEqual([1, 2, 3]);
    expect(failing.calls.at(-1).headers.authorization).toBe("Bearer hush");
    expect(await failing.status()).toMatchObject({ state: "active", failures: 0, failing_since: null });
    const shown = JSON.stringify([api.logs, (await api.get("webhooks")).body, status]);
    expect(shown).not.toMatch(/whsec_|hush/);
    expect(JSON.stringify(api.logs)).not.toContain("/hook");
  });

  test("is left alone for as long as it asks, across a restart, unless a retry is asked for", async () => {
    const { space, api } = await started();
    const hook = await hookOn(api);
    hook.answer = (_call, response) => response.setHeader("retry-after", "1800") && 429;
    await addItems(space, 1);
    await eventually(async () => expect((await hook.status()).failures).toBe(1));
    await api.close();
    const again = await apiIn(space);
    const { next_try_at, attempts } = await hook.status(again);
    expect(Date.parse(next_try_at) - Date.parse(attempts[0].at)).toBeGreaterThanOrEqual(1_800_000);
    hook.answer = () => 200;
    await again.post(`${hook.path}/retry`);
    await hook.caughtUp(again);
    expect(hook.calls.map(({ id }) => id)).toEqual([attempts[0].message_id, attempts[0].message_id]);
  });

  test("on a large body gets smaller ones once max_bytes is lowered", async () => {
    const { space, api } = await started();
    const hook = await hookOn(api);
    hook.answer = ({ raw }) => (Buffer.byteLength(raw) > 10_000 ? 413 : 200);
    await addItems(space, 40);
    await eventually(async () => expect((await hook.status()).last_error).toMatch(/413.*max_bytes/));
    await api.patch(hook.path, { max_bytes: 10_000 });
    await hook.caughtUp();
    expect(hook.line()).toEqual(upTo(40));
  });
});

describe("managing a webhook", () => {
  test("a pause loses nothing, and the line goes on at a new URL", async () => {
    const { space, api } = await started();
    const [hook, witness] = [await hookOn(api), await hookOn(api)];
    await api.patch(hook.path, { paused: true });
    await (await shopIn(space)).sell({ kettle: 10, tray: 5 });
    await witness.caughtUp();
    expect(await hook.status()).toMatchObject({ state: "paused", waiting: 3, waiting_is_exact: true });
    expect(hook.calls).toEqual([]);
    await api.patch(hook.path, { paused: false, url: `${hook.url}/moved?a=1` });
    await hook.caughtUp();
    expect(hook.line()).toEqual([1, 2, "crawl.finished"]);
    expect(hook.calls[0].path).toBe("/hook/moved?a=1");
  });

  test("a replay wins over the message that is under way, and can skip", async () => {
    const { space, api } = await started();
    await addItems(space, 3);
    const hook = await hookOn(api);
    hook.answer = async () => {
      if (hook.calls.length === 1) await api.post(`${hook.path}/replay`, { after: 1 });
      return 200;
    };
    await addItems(space, 1);
    await eventually(() => expect(hook.line()).toEqual([4, 2, 3, 4]));

    await api.patch(hook.path, { paused: true });
    await (await shopIn(space)).sell({ kettle: 10 });
    await addItems(space, 2);
    expect((await api.post(`${hook.path}/replay`, { after: 8 })).body.error.message).toMatch(
      /after: 8 is beyond.*at most 7/,
    );
    expect((await api.post(`${hook.path}/replay`, { after: 6 })).body).toMatchObject({ last_seq: 6, waiting: 1 });
  });

  test("the old secret signs for a day after a rotation", async () => {
    const clock = fakeClock();
    const { api } = await started();
    const hook = await hookOn(api);
    const { secret } = (await api.post(`${hook.path}/rotate-secret`)).body;
    const verify = (key, { raw, headers }) => new Webhook(key).verify(raw, headers).type;
    expect((await api.post(`${hook.path}/test`)).body).toMatchObject({ status: 204, error: null });
    expect(hook.line()).toEqual(["webhook.test"]);
    expect(verify(secret, hook.calls[0])).toBe("webhook.test");
    clock.pass(25);
    await api.post(`${hook.path}/test`);
    expect(verify(secret, hook.calls[1])).toBe("webhook.test");
    expect(() => verify(hook.secret, hook.calls[1])).toThrow(/signature/);
  });

  test("a webhook outlasts its spider, and takes its line with it when it is deleted", async () => {
    const { space, api } = await started();
    const { sell } = await shopIn(space);
    await sell({ kettle: 10 });
    const hook = await hookOn(api, { spider: "shop" });
    expect((await api.delete("spiders/shop")).status).toBe(200);
    await sell({ tray: 5 });
    await hook.caughtUp();
    expect(hook.line()).toEqual([2, "crawl.finished"]);
    expect((await api.delete(hook.path)).body).toEqual({ id: hook.id, deleted: true });
    expect((await api.get(hook.path)).status).toBe(404);
    expect(space.query("select * from webhook_events")).toEqual([]);
  });

  test("a database has at most 200, which are listed in pages", async () => {
    const { space, api } = await started();
    const { id, url } = await hookOn(api);
    const { webhooks } = await (await space.runtime()).store();
    const { id: _id, ...settings } = await webhooks.find(id);
    for (const _ of upTo(199)) await webhooks.add(settings, 200);
    expect((await api.post("webhooks?project=other", { url })).status).toBe(429);
    const first = (await api.get("webhooks?limit=2")).body;
    const second = (await api.get(`webhooks?limit=2&cursor=${first.next_cursor}`)).body;
    expect([...first.data, ...second.data].map((one) => one.id)).toEqual([1, 2, 3, 4]);
  });
});

describe("what a caller may not do", () => {
  test("give a bad URL, or a header that breaks a line, steers the connection or signs", async () => {
    const { api } = await started();
    const hook = await hookOn(api);
    const badHeaders = [
      { "X-Note": "a\r\nX-Other: hush" },
      { "X-Note": "a\nhush" },
      { "X-Note\r\n": "hush" },
      { "X-Note": "hush".repeat(2000) },
      Object.fromEntries(upTo(21).map((number) => [`X-${number}`, "hush"])),
      ...["Host", "Connection", "Transfer-Encoding", "Content-Length", "TE", "Upgrade", "Proxy-Authorization"].map(
        (name) => ({ [name]: "hush" }),
      ),
      ...["Webhook-Signature", "webhook-id", "X-Firecrawl-Signature"].map((name) => ({ [name]: "hush" })),
    ];
    const badUrls = ["file:///hush", "hush", hook.url.replace("//", "//me:hush@"), hook.url + "hush".repeat(600)];
    for (const bad of [...badHeaders.map((headers) => ({ headers })), ...badUrls.map((url) => ({ url }))]) {
      for (const refusal of [await api.post("webhooks", { url: hook.url, ...bad }), await api.patch(hook.path, bad)]) {
        expect(refusal.status, JSON.stringify(bad)).toBe(400);
        expect(refusal.body.error.problems[0].key).toMatch(/^(?:headers|url)/);
        expect(refusal.text).not.toContain("hush");
      }
    }
    expect((await api.post("webhooks", { url: hook.url, spider: "nobody" })).status).toBe(404);
    expect((await api.post("webhooks", { url: hook.url, events: [] })).status).toBe(400);
    expect((await api.get("webhooks/one")).status).toBe(400);
  });

  test("reach a private host or the server itself, directly or by a redirect", async () => {
    const { api } = await started();
    const closed = await receiver({ host: "127.0.0.2" });
    const hook = await hookOn(api);
    for (const url of [closed.url, `${api.url}/healthz`]) {
      expect((await api.post("webhooks", { url })).body.error.code).toBe("private_address");
      expect((await api.patch(hook.path, { url })).status).toBe(403);
    }
    for (const location of [closed.url, hook.url]) {
      hook.answer = (_call, response) => response.setHeader("location", location) && 307;
      expect((await api.post(`${hook.path}/test`)).body).toMatchObject({
        status: 307,
        error: expect.stringMatching(/follows no redirect/),
      });
    }
    expect(hook.calls).toHaveLength(2);
    expect(closed.calls).toEqual([]);
  });

  test("send one receiver's headers to another", async () => {
    const { api } = await started();
    const hook = await hookOn(api, { headers: { Authorization: "Bearer hush" } });
    const other = await receiver();
    expect((await api.patch(hook.path, { url: `${hook.url}/2` })).body.header_names).toEqual(["authorization"]);
    expect((await api.patch(hook.path, { url: other.url })).status).toBe(400);
    await api.patch(hook.path, { url: other.url, headers: {} });
    await api.post(`${hook.path}/test`);
    expect(other.calls[0].headers).not.toHaveProperty("authorization");
  });

  test("go on reaching a host that the operator has since closed", async () => {
    const { space, api } = await started();
    const hook = await hookOn(api);
    await api.close();
    const strict = await apiIn(space, { allowPrivate: [] });
    await addItems(space, 1);
    await eventually(async () => expect((await hook.status(strict)).last_error).toMatch(/private address/));
    expect(hook.calls).toEqual([]);
  });

  test("make the server read a reply without an end", async () => {
    const { api } = await started();
    const endless = (status) => (_request, response) => {
      const more = () => response.write("x".repeat(65_536), (error) => error || more());
      response.writeHead(status);
      more();
    };
    const site = await serve({ "/yes": endless(200), "/no": endless(500) });
    const tried = async (path) => {
      const { id } = (await api.post("webhooks", { url: site.url + path })).body;
      return (await api.post(`webhooks/${id}/test`)).body;
    };
    expect(await tried("/yes")).toMatchObject({ status: 200, error: null, reply: null });
    expect(await tried("/no")).toMatchObject({ status: 500, reply: "x".repeat(200) });
  });
});
