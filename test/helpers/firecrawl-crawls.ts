// What the tests of Firecrawl's crawls and batches share.
import { createHmac } from "node:crypto";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, vi } from "vitest";
import { CRAWL_LIMITS } from "../../src/app/index.ts";
import { expectPythonsTypes } from "./firecrawl.ts";
import { article, links, serve } from "./server.ts";

export const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });

export const page = (topic, ...hrefs) => article(topic, { after: links(...hrefs) });
export const pathsIn = ({ data }) => data.map(({ metadata }) => metadata.sourceURL.replace(/^\w+:\/\/[^/]+/, ""));
export const sortedPathsIn = (status) => pathsIn(status).sort();

const REAL_LIMITS = { ...CRAWL_LIMITS };

/** Until the test ends. */
export function withLimits(limits) {
  Object.assign(CRAWL_LIMITS, limits);
  onTestFinished(() => void Object.assign(CRAWL_LIMITS, REAL_LIMITS));
}

/** Gives the reply's body. Its `url` is the status address. */
export async function start(api, path, json, options) {
  const { status, text, body } = await api.post(path, json, options);
  expect(status, text).toBe(200);
  expect(body).toMatchObject({ success: true, url: `${api.url}${path}/${body.id}` });
  return body;
}

/** One page of the status, held to what Python's client needs of it. */
export async function statusAt(api, url) {
  const { status, text, body } = await api.get(url);
  expect(status, text).toBe(200);
  expect(body.success).toBe(true);
  expect(["scraping", "completed", "failed", "cancelled"]).toContain(body.status);
  expect([body.completed, body.total, body.creditsUsed].every(Number.isInteger)).toBe(true);
  expect(new Date(body.expiresAt).toISOString()).toBe(body.expiresAt);
  body.data.forEach(expectPythonsTypes);
  return body;
}

/** The status at its end, with its errors. */
export async function endOf(api, { url }) {
  await until(async () => expect((await api.get(`${url}?skip=999999`)).body.status).not.toBe("scraping"));
  const { body } = await api.get(`${url}/errors`);
  for (const { id, url, error } of body.errors) expect([id, url, error]).toEqual(Array(3).fill(expect.any(String)));
  return { ...(await statusAt(api, `${url}?limit=1000`)), ...body };
}

/** It checks both signatures of each message. `statusFor` may refuse one, or give nothing to leave it unanswered. */
export async function receiver(secretOf, statusFor = () => 200) {
  const tries = [];
  const site = await serve({
    async "/hook"(request, response) {
      const body = await text(request);
      const { headers } = request;
      const message = new Webhook(secretOf(), { format: "raw" }).verify(body, headers);
      const isSigned =
        headers["x-firecrawl-signature"] === `sha256=${createHmac("sha256", secretOf()).update(body).digest("hex")}`;
      const status = isSigned ? statusFor(message, tries.length) : 401;
      tries.push({ message, headers, status });
      if (status) response.writeHead(status).end();
    },
  });
  const taken = () => tries.filter(({ status }) => status === 200).map(({ message }) => message);
  return { url: `${site.url}/hook`, tries, taken, types: () => taken().map(({ type }) => type) };
}
