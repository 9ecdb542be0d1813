// Starts `serve` for a test, and calls it. Every reply of the REST API is checked against the OpenAPI document.
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { expect, onTestFinished, vi } from "vitest";
import { startServer } from "../../src/server/server.ts";

export const TOKEN = "a-token-for-the-tests";

/** The document leaves objects open for later releases. Today's replies must have no key that it does not name. */
function closed(_key, schema) {
  const isOpenObject = schema?.type === "object" && schema.properties && !("additionalProperties" in schema);
  return isOpenObject ? { ...schema, additionalProperties: false } : schema;
}

let described: { document; ajv: Ajv2020 } | undefined;

async function descriptionOf(url) {
  if (described) return described;
  const reply = await fetch(`${url}/openapi.json`, { headers: { authorization: `Bearer ${TOKEN}` } });
  const document = JSON.parse(await reply.text(), closed);
  described = { document, ajv: addFormats(new Ajv2020({ strict: false })).addSchema(document, "api") };
  return described;
}

function templateOf(document, method, pathname) {
  const fits = (template) => new RegExp(`^${template.replace(/\{\w+\}/g, "[^/]+")}$`).test(pathname);
  return Object.keys(document.paths).find((template) => fits(template) && document.paths[template][method]);
}

function checkReply({ document, ajv }, method, pathname, { status, headers, body }) {
  const template = templateOf(document, method, pathname);
  const isError = status >= 400;
  let pointer = "components/schemas/Error";
  if (!isError) {
    const [type] = headers.get("content-type").split(";");
    expect(document.paths[template]?.[method].responses[status]?.content, `${method} ${pathname}`).toHaveProperty([
      type,
    ]);
    if (type !== "application/json") return;
    pointer = `paths/${template.replaceAll("/", "~1")}/${method}/responses/${status}/content/application~1json/schema`;
  }
  const validate = ajv.getSchema(`api#/${encodeURI(pointer)}`);
  expect(validate(body) ? [] : validate.errors, `${method} ${pathname}`).toEqual([]);
}

/** Calls give `{ status, headers, text, body }`. A path without a leading slash is under `/api/v1`. */
export async function clientOf(url) {
  const description = await descriptionOf(url);
  async function call(method, path, json, { headers = {}, ...more } = {}) {
    const target = new URL(path, `${url}/api/v1/`);
    const response = await fetch(target, {
      method: method.toUpperCase(),
      headers: { authorization: `Bearer ${TOKEN}`, "content-type": "application/json", ...headers },
      body: json === undefined ? undefined : JSON.stringify(json),
      redirect: "manual",
      ...more,
    });
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.startsWith("application/json") && text !== "";
    const reply = { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : text };
    if (target.pathname.startsWith("/api/")) checkReply(description, method, target.pathname, reply);
    return reply;
  }
  const withoutBody = (method) => (path, options) => call(method, path, undefined, options);
  const withBody = (method) => (path, json, options) => call(method, path, json, options);
  return {
    url,
    token: TOKEN,
    document: description.document,
    get: withoutBody("get"),
    delete: withoutBody("delete"),
    post: withBody("post"),
    put: withBody("put"),
    patch: withBody("patch"),
  };
}

/** A server in the test's process, on the workspace's database. Callers may reach 127.0.0.1 unless told otherwise. */
export async function apiIn(space, { env = {}, plugins, ...options } = {}) {
  const logs = [];
  const log = (level, message, about) => logs.push({ level, ...about, message });
  const where = {
    root: space.folder,
    ...space.options,
    env: { ...process.env, SCRAPAI_TOKEN: TOKEN, ...env },
    plugins,
  };
  const server = await startServer(where, { port: 0, allowPrivate: ["127.0.0.1"], log, ...options });
  let closing: Promise<void> | undefined;
  const close = () => {
    closing ??= server.close();
    return closing;
  };
  onTestFinished(close);
  return { ...(await clientOf(server.url)), routes: server.routes, logs, close };
}

/** `scrapai serve` as a process of its own, for signals. It also has `child`, `done` and `output`. */
export async function apiProcessIn(space, { args = ["--allow-private", "127.0.0.1"], port = 0, env = {} } = {}) {
  // Each thread takes a second or two to load.
  const variables = { SCRAPAI_TOKEN: TOKEN, SCRAPAI_THREADS: "1", ...env };
  const started = space.start(["serve", "--port", String(port), ...args], { env: variables });
  const printed = () => expect(started.output.stdout, started.output.stderr).toMatch(/http:.*\n/);
  await vi.waitFor(printed, { timeout: 60_000 });
  const [url] = /http:\/\/[^/\s]+/.exec(started.output.stdout);
  return { ...(await clientOf(url)), ...started };
}
