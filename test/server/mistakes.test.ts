// Every input of every route in the OpenAPI document, with the values that clients send by mistake.
import { expect, test } from "vitest";
import { apiIn, TOKEN } from "../helpers/api.ts";
import { runJob } from "../helpers/jobs.ts";
import { article, articleSite, serve } from "../helpers/server.ts";
import { ROOT, spiderFor, workspace } from "../helpers/workspace.ts";

const TEXTS = ["", "a\0b", "a\ud83d", "../a/b", "constructor", "9".repeat(3000)];
const NUMBERS = [-1, 0.5, Number.MAX_SAFE_INTEGER, 1e300];
/** As they stand in a URL. The last is half an emoji, which is not UTF-8. */
const URL_TEXTS = ["a%00b", "..%2Fa", "%ED%A0%BD"];
const URL_NUMBERS = ["a%00b", -1, 2 ** 31, 2 ** 63];
/** Fewer than any route takes at once. */
const AT_ONCE = 12;
const STACK_LINE = /\bat .*:\d+:\d+/;

/** A text that may be fetched begins with the test's site, so that no other host is ever asked. */
function mistakesFor(name, schema, siteUrl) {
  const texts = /url/.test(name) ? TEXTS.map((text) => `${siteUrl}/${text}`) : TEXTS;
  const types = JSON.stringify(schema).match(/(?<="type":")\w+/g) ?? ["string", "number", "object"];
  const byType = {
    string: texts,
    integer: NUMBERS,
    number: NUMBERS,
    array: texts.map((text) => [text]),
    object: TEXTS.map((text) => ({ [text]: text })),
  };
  return [true, [null], ...[...new Set(types)].flatMap((type) => byType[type] ?? [])];
}

/** Each request is sound but for one input. */
function* mistakenRequests(template, { parameters = [], requestBody }, sound, siteUrl) {
  const { properties = {}, required = [] } = requestBody?.content["application/json"].schema ?? {};
  const needed = Object.keys(properties).filter((name) => required.includes(name) || name in sound.body);
  const body = requestBody && Object.fromEntries(needed.map((name) => [name, sound.body[name] ?? sound.named[name]]));
  function targetWith(given) {
    const values = { ...sound.named, ...given };
    const query = parameters.filter((one) => one.in === "query" && (one.required || one.name in given));
    const path = template.replace(/\{(\w+)\}/g, (_all, name) => values[name]);
    return `${path}?${query.map(({ name }) => `${name}=${values[name]}`).join("&")}`;
  }
  function requestWith({ name, in: place }, text) {
    if (place === "header") return { target: targetWith({}), body, headers: { [name]: String(text) } };
    return { target: targetWith({ [name]: name === "url" ? `${siteUrl}/${text}` : text }), body };
  }
  for (const parameter of parameters) {
    const texts = /integer|number/.test(parameter.schema.type) ? URL_NUMBERS : URL_TEXTS;
    yield* texts.map((text) => requestWith(parameter, text));
  }
  for (const [name, schema] of Object.entries(properties))
    for (const value of mistakesFor(name, schema, siteUrl))
      yield { target: targetWith({}), body: { ...body, [name]: value } };
}

const fieldsOf = (type, names) => Object.fromEntries(names.split(" ").map((name) => [name, { type }]));

/** Firecrawl's routes are not in the document. */
const FIRECRAWL_FIELDS = {
  "/v2/scrape": {
    ...fieldsOf("string", "url proxy"),
    ...fieldsOf("array", "formats includeTags parsers"),
    ...fieldsOf("integer", "timeout waitFor"),
    ...fieldsOf("object", "headers location"),
  },
  "/v1/map": { ...fieldsOf("string", "url search"), ...fieldsOf("integer", "limit") },
  "/v2/crawl": {
    ...fieldsOf("string", "url sitemap"),
    ...fieldsOf("array", "excludePaths"),
    ...fieldsOf("integer", "limit maxDiscoveryDepth maxConcurrency delay"),
    ...fieldsOf("object", "scrapeOptions webhook"),
  },
  "/v2/batch/scrape": { ...fieldsOf("array", "urls"), ...fieldsOf("string", "appendToId") },
};

function operationsOf({ paths }) {
  const described = Object.entries(paths).flatMap(([template, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ template, method: method.toUpperCase(), operation })),
  );
  const firecrawls = Object.entries(FIRECRAWL_FIELDS).map(([template, properties]) => {
    const schema = { properties, required: "urls" in properties ? ["urls"] : [] };
    return { template, method: "POST", operation: { requestBody: { content: { "application/json": { schema } } } } };
  });
  // What is deleted is needed until then.
  return [...described, ...firecrawls].sort((a, b) => Number(a.method === "DELETE") - Number(b.method === "DELETE"));
}

test("no mistake in a request gets a 5xx, a path or a stack", async () => {
  const space = workspace();
  const site = await serve({ "/robots.txt": "", "/sitemap.xml": "<urlset/>", ...articleSite(1), "*": article("any") });
  // A cancel waits for its job to stop, and with one slot most jobs never start.
  const api = await apiIn(space, { jobs: 1, env: { SCRAPAI_THREADS: "1" } });
  const definition = spiderFor(site);
  const url = `${site.url}/a/0`;
  await api.put("spiders/test", { definition });
  const job = await runJob(api, "spiders/test/crawls");
  await api.post("webhooks", { url });
  await api.post("feeds", { spider: "test" });
  const named = {
    spider: "test",
    webhook: 1,
    feed: 1,
    version: 1,
    after: 0,
    active: true,
    url,
    urls: [url],
    kind: "crawl",
    query: "report",
    cron: "0 0 1 1 *",
  };

  const faults = [];
  async function send(method, { target, body, headers }) {
    const reply = await fetch(api.url + target, {
      method,
      headers: { authorization: `Bearer ${TOKEN}`, "content-type": "application/json", ...headers },
      body: JSON.stringify(body),
    });
    const text = await reply.text();
    const tellsTooMuch = text.includes(space.folder) || text.includes(ROOT) || STACK_LINE.test(text);
    const asked = `${method} ${target} ${JSON.stringify({ ...body, ...headers, definition: undefined })}`;
    if (reply.status >= 500 || tellsTooMuch) faults.push(`${asked.slice(0, 200)}: ${text.slice(0, 200)}`);
    if (reply.status === 202) await api.post(`jobs/${JSON.parse(text).id}/cancel`);
  }
  const operations = operationsOf(api.document);
  for (const { template, method, operation } of operations) {
    const id = template.includes("/jobs/") ? job.id : 1;
    const sound = { named: { ...named, id }, body: { definition, url, spider: "test" } };
    const requests = [...mistakenRequests(template, operation, sound, site.url)];
    while (requests.length > 0) await Promise.all(requests.splice(0, AT_ONCE).map((request) => send(method, request)));
  }
  expect(operations.length).toBeGreaterThan(40);
  expect(api.logs.filter(({ code }) => code === "internal")).toEqual([]);
  expect(faults).toEqual([]);
});
