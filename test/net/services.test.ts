// HTTPS_PROXY, S3, the model server, and what all connections share.
import { Socket } from "node:net";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { machineFor } from "../../src/app/runtime/machine.ts";
import { Fetcher } from "../../src/crawl/visit/fetcher.ts";
import { extract } from "../../src/index.ts";
import { askModel } from "../../src/net/language-model.ts";
import { isExempt } from "../../src/net/no-proxy.ts";
import { uploadFile } from "../../src/net/s3.ts";
import { buildSpider } from "../../src/spider/spider.ts";
import { startProxy } from "../helpers/proxy.ts";
import { article, prose, reply, serve } from "../helpers/server.ts";
import { workspace } from "../helpers/workspace.ts";

function setEnvironment(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

/** Returns what was logged. */
async function fetchWith(space, url, settings = {}) {
  const logged = [];
  const spider = buildSpider({ settings }, { startUrls: [url] });
  const fetcher = new Fetcher(spider, machineFor(await space.runtime(), spider), (_level, message) =>
    logged.push(message),
  );
  await fetcher.client.get(url).finally(() => fetcher.close());
  return logged;
}

const through = (name) => ({ PROXY_TYPE: name, PROXY_FROM_START: true });

test.each([
  ["HTTPS_PROXY", "https"],
  ["https_proxy", "https"],
  ["HTTP_PROXY", "http"],
  ["all_proxy", "all"],
])("%s is the proxy named %s, and a runtime that does not use it says so once", async (variable, name) => {
  const site = await serve({ "/": "page" });
  const proxy = await startProxy("ada", "s3cret");
  const space = workspace();
  setEnvironment({ [variable]: proxy.url });
  expect(await fetchWith(space, site.url, { PROXY_TYPE: "none" })).toEqual([]);
  const [warning, ...more] = [...(await fetchWith(space, site.url)), ...(await fetchWith(space, site.url))];
  expect(warning).toContain(`${variable} is set, but is not used. To use it, set PROXY_TYPE to "${name}"`);
  expect([more, proxy.seen]).toEqual([[], []]);
  expect(await fetchWith(space, site.url, through(name))).toEqual([]);
  expect(proxy.seen).toEqual([`${site.url}/`]);
});

test("NO_PROXY exempts a host from HTTPS_PROXY, and from no proxy of our own naming", async () => {
  const site = await serve({ "/": "page" });
  const proxy = await startProxy("ada", "s3cret");
  const space = workspace();
  setEnvironment({ HTTPS_PROXY: proxy.url, OFFICE_PROXY_URL: proxy.url, NO_PROXY: "example.com, 127.0.0.1" });
  await fetchWith(space, site.url, through("https"));
  expect(proxy.seen).toHaveLength(0);
  await fetchWith(space, site.url, through("office"));
  expect(proxy.seen).toHaveLength(1);
});

test.each([
  ["Example.com", "a.example.com", "notexample.com"],
  [".example.com", "example.com", "example.com.org"],
  ["a.org:443,b.org:80", "a.org", "b.org"],
  ["10.0.0.0/8", "10.1.2.3", "11.1.2.3"],
  ["[::1]:443 0.1", "::1", "10.0.0.1"],
])("NO_PROXY=%s has %s and not %s", (list, exempt, other) => {
  expect([isExempt(list, exempt, 443), isExempt(list, other, 443)]).toEqual([true, false]);
});

function upload({ url }, more = {}) {
  const bucket = { endpoint: url, name: "news", accessKey: "key", secretKey: "secret", ...more };
  return uploadFile(workspace().write("day.gz", "lines"), "day.gz", bucket);
}

const s3Error = (code, more = "") => `<Error><Code>${code}</Code>${more}</Error>`;

test.each([
  [400, {}, s3Error("AuthorizationHeaderMalformed", "<Region>eu-west-1</Region>"), "Set S3_REGION to eu-west-1"],
  [400, {}, s3Error("AuthorizationHeaderMalformed", "expecting &#39;lab&#39;."), "is in lab, not us-east-1"],
  [301, { "x-amz-bucket-region": "eu-west-1" }, s3Error("PermanentRedirect"), "Set S3_REGION to eu-west-1"],
  [
    301,
    { "x-amz-bucket-region": "us-east-1" },
    s3Error("PermanentRedirect"),
    "S3_ENDPOINT to the address of us-east-1",
  ],
  [400, {}, s3Error("InvalidRegionName"), "The region us-east-1 is wrong"],
  [400, {}, s3Error("ExpiredToken"), "Check S3_SESSION_TOKEN"],
  [403, { "x-amz-bucket-region": "us-east-1" }, s3Error("SignatureDoesNotMatch"), "S3_SECRET_KEY"],
])("S3's %i with %j and %s says: %s", async (status, headers, body, advice) => {
  await expect(upload(await serve({ "*": reply(status, headers, body) }))).rejects.toThrow(advice);
});

test("a session token is sent and signed", async () => {
  const server = await serve({ "*": reply(200) });
  await upload(server, { sessionToken: "temporary" });
  expect(server.requests[0].headers).toMatchObject({
    "x-amz-security-token": "temporary",
    authorization: expect.stringMatching(/SignedHeaders=\S*x-amz-security-token/),
  });
});

/** A model server with a token for every three characters. `usageOf` gets the prompt's tokens and the request's number. */
async function modelServer(usageOf) {
  const server = await serve({
    "*": async (request, response, hits) => {
      const { messages } = await json(request);
      const usage = usageOf(Math.ceil(messages[0].content.length / 3), hits);
      const choices = [{ message: { content: prose("bridges").join("\n\n") }, finish_reason: "stop" }];
      response.end(JSON.stringify({ choices, usage }));
    },
  });
  return { ...server, settings: { READERLM_URL: server.url } };
}

const count = (prompt_tokens, cached_tokens = 0) => ({ prompt_tokens, prompt_tokens_details: { cached_tokens } });
/** About 4,400 tokens. */
const LONG_PAGE = article("bridges", { after: `<p>${prose("roads").join(" ")}</p>`.repeat(31) });

test.each([
  ["to a fraction", (tokens) => count(Math.min(tokens, 700))],
  ["by a little", (tokens) => count(Math.min(tokens, 4096))],
  ["and has the chat template in its cache", (tokens, hits) => count(Math.min(tokens, hits === 1 ? 2028 : 2048))],
])("a model server that cuts the prompt %s gives no article", async (_name, usageOf) => {
  const { settings } = await modelServer(usageOf);
  const result = await extract(LONG_PAGE, { order: ["readerlm"], settings });
  expect(result.article).toBeFalsy();
  expect(JSON.stringify(result)).toMatch(/read only \d+ tokens of the page; raise the server's context size/);
});

test.each([
  ["counts every token", 1, (tokens) => count(tokens)],
  ["gives no count", 1, () => undefined],
  ["counts 0", 1, () => count(0)],
  ["counts cached tokens apart", 1, (tokens) => count(5, tokens - 5)],
  ["leaves cached tokens out without saying so", 2, (tokens, hits) => count(hits === 1 ? 5 : tokens)],
  ["has very long tokens", 2, (tokens) => count(Math.ceil(tokens / 2))],
])("a model server that %s is believed, after %i requests", async (_name, requests, usageOf) => {
  const server = await modelServer(usageOf);
  const { article } = await extract(LONG_PAGE, { order: ["readerlm"], settings: server.settings });
  expect([article.source, server.requests.length]).toEqual(["readerlm", requests]);
});

test("every connection gives each address seconds to connect", async () => {
  const server = await modelServer(() => undefined);
  const site = await serve({ "*": "page" });
  const proxy = await serve({ "*": "page" });
  setEnvironment({ OFFICE_PROXY_URL: proxy.url });
  const connect = vi.spyOn(Socket.prototype, "connect");
  onTestFinished(() => connect.mockRestore());
  const space = workspace();
  const secureUrl = site.url.replace("http", "https");
  await fetchWith(space, site.url);
  await fetchWith(space, site.url, through("office"));
  // Neither server speaks TLS or tunnels, but both are connected to.
  await expect(fetchWith(space, secureUrl)).rejects.toThrow();
  await expect(fetchWith(space, secureUrl, through("office"))).rejects.toThrow();
  await upload(site);
  await askModel("page", buildSpider({ settings: server.settings }).settings, undefined);
  const limits = connect.mock.calls.map(([options]) => [options].flat()[0].autoSelectFamilyAttemptTimeout);
  expect(limits).toEqual(Array(6).fill(2500));
});
