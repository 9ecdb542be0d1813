import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { parse } from "yaml";
import { MAX_BODY_BYTES, MAX_BODY_BYTES_AT_ONCE, MAX_BODY_NESTING } from "../../src/server/limits.ts";
import { withoutSecrets } from "../../src/server/secrets.ts";
import { apiIn, apiProcessIn, TOKEN } from "../helpers/api.ts";
import { ROOT, workspace } from "../helpers/workspace.ts";

const HEADERS = { authorization: `Bearer ${TOKEN}`, "content-type": "application/json" };
const codeOf = ({ status, body }) => [status, body.error.code];

/** Sends the head of a request that announces a body of that size, and no body. */
function announce(api, bytes) {
  const sent = request(`${api.url}/api/v1/extract`, {
    method: "POST",
    headers: { ...HEADERS, "content-length": bytes },
    agent: false,
  });
  sent.on("error", () => {}).flushHeaders();
  onTestFinished(() => void sent.destroy());
  return sent;
}

test("a body that is no JSON object is refused, each fault with its own code", async () => {
  const api = await apiIn(workspace());
  const post = async (body, headers) => codeOf(await api.post("extract", undefined, { body, headers }));
  expect(await post("url=x", { "content-type": "application/x-www-form-urlencoded" })).toEqual([415, "not_json"]);
  expect(await post("{}", { "content-type": "text/plain" })).toEqual([415, "not_json"]);
  expect(await post("{")).toEqual([400, "bad_json"]);
  expect(await post("[]")).toEqual([400, "bad_json"]);
  const levels = MAX_BODY_NESTING * 1000;
  expect(await post(`{"a":${"[".repeat(levels)}${"]".repeat(levels)}}`)).toEqual([413, "body_too_large"]);
  expect(await post('{"uurl":"x"}')).toEqual([400, "config"]);
  expect(codeOf(await api.get("extract"))).toEqual([405, "method_not_allowed"]);
  expect(codeOf(await api.get("nothing"))).toEqual([404, "not_found"]);
});

test("a body past the limit is refused before it is sent, or as soon as its chunks pass the limit", async () => {
  const api = await apiIn(workspace());
  const [announced] = await once(announce(api, MAX_BODY_BYTES + 1), "response");
  expect(announced.statusCode).toBe(413);

  const chunked = request(`${api.url}/api/v1/extract`, { method: "POST", headers: HEADERS, agent: false });
  onTestFinished(() => void chunked.destroy());
  chunked.on("error", () => {}).write(Buffer.alloc(MAX_BODY_BYTES + 1, " "));
  expect((await once(chunked, "response"))[0].statusCode).toBe(413);
});

test("a server that is full answers 429 with Retry-After, still tells its health, and recovers", async () => {
  const api = await apiIn(workspace());
  const held = Array.from({ length: MAX_BODY_BYTES_AT_ONCE / MAX_BODY_BYTES }, () => announce(api, MAX_BODY_BYTES));
  const tryOne = () => api.post("extract", { uurl: "x" });
  await vi.waitFor(async () => expect(codeOf(await tryOne())).toEqual([429, "busy"]), { timeout: 30_000 });
  expect((await tryOne()).headers.get("retry-after")).toMatch(/^\d+$/);
  expect((await api.get("/healthz")).status).toBe(200);
  for (const sent of held) sent.destroy();
  await vi.waitFor(async () => expect((await tryOne()).status).toBe(400), { timeout: 30_000 });
});

test("the metrics count requests by their route's pattern, and never by what a caller wrote", async () => {
  const api = await apiIn(workspace());
  await api.get("spiders/a-private-name");
  const { text } = await api.get("/metrics");
  expect(text).toContain('_seconds_count{method="GET",route="/api/v1/spiders/:spider",status="404"} 1');
  expect(text).toContain("process_resident_memory_bytes");
  expect(text).not.toContain("a-private-name");
});

test("the log hides the token, passwords in URLs and secret parameters", () => {
  const lines = [];
  const log = withoutSecrets((...line) => lines.push(line), ["t0ken"]);
  log("info", "t0ken at https://ann:pw@example.org/?page=2&api_key=k3y", { url: "/feeds/1?token=abc", ms: 1 });
  expect(lines).toEqual([
    [
      "info",
      "[hidden] at https://[hidden]@example.org/?page=2&api_key=[hidden]",
      { url: "/feeds/1?token=[hidden]", ms: 1 },
    ],
  ]);
});

test("serve logs a JSON object a line, answers the request under way at SIGTERM, and ends with status 0", async () => {
  const api = await apiProcessIn(workspace());
  await api.get(`spiders/${encodeURIComponent('two\nlines\u001b[2J"')}`);
  const body = '{"uurl":"x"}';
  const sent = announce(api, body.length);
  await api.get("/healthz");
  api.child.kill("SIGTERM");
  await vi.waitFor(() => expect(api.output.stderr).toContain("Stopping."), { timeout: 30_000 });
  expect((await once(sent.end(body), "response"))[0].statusCode).toBe(400);

  const { status, stderr } = await api.done;
  expect(status).toBe(0);
  const lines = stderr.trimEnd().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ level: "info", route: "/api/v1/spiders/:spider", status: 404 }),
  );
  expect(stderr).not.toContain(TOKEN);
});

test("the compose file starts the server with a token, and publishes it on loopback alone", () => {
  const { server } = parse(readFileSync(join(ROOT, "compose.yaml"), "utf8")).services;
  expect(server.command).toBe("serve --host 0.0.0.0");
  expect(server.environment.SCRAPAI_TOKEN).toMatch(/^\$\{SCRAPAI_TOKEN:\?/);
  expect(server.ports).toEqual(["127.0.0.1:8400:8400"]);
});
