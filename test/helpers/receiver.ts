// A receiver of webhooks on loopback. It verifies each message with the `standardwebhooks` package, and checks its body
// against the OpenAPI document.
import { text } from "node:stream/consumers";
import { Ajv2020 } from "ajv/dist/2020.js";
import { Webhook } from "standardwebhooks";
import { expect, vi } from "vitest";
import { serve } from "./server.ts";

let ajv: Ajv2020 | undefined;

function faultsOf(message, document) {
  ajv ??= new Ajv2020({ strict: false, validateFormats: false }).addSchema(document, "api");
  const validate = ajv.getSchema(`api#/webhooks/${message.type}/post/requestBody/content/application~1json/schema`);
  return validate(message) ? [] : validate.errors;
}

export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });

/** Set `answer` to a function of the call that gives a status, or a promise of one. */
export async function receiver(options) {
  const calls = [];
  const site = await serve(
    {
      async "*"(request, response) {
        const raw = await text(request).catch(() => undefined);
        if (raw === undefined) return;
        const { headers, url: path } = request;
        const call = { id: headers["webhook-id"], path, headers, raw, message: JSON.parse(raw), status: undefined };
        calls.push(call);
        call.status = await self.answer(call, response);
        response.writeHead(call.status).end(call.status < 300 ? "" : "not today");
      },
    },
    options,
  );
  const self = { url: `${site.url}/hook`, calls, answer: (_call, _response) => 204 };
  return self;
}

/** Makes a webhook with a receiver of its own. */
export async function hookOn(api, settings = {}, query = "") {
  const to = await receiver();
  const made = await api.post(`webhooks${query}`, { url: to.url, ...settings });
  expect(made.status, made.text).toBe(201);
  const { id, secret } = made.body;
  /** What the receiver has taken, each `webhook-id` once. */
  function messages() {
    const taken = new Map(to.calls.filter(({ status }) => status < 300).map((call) => [call.id, call]));
    return [...taken.values()].map(({ raw, headers }) => {
      const message = new Webhook(secret).verify(raw, headers);
      expect(faultsOf(message, api.document)).toEqual([]);
      return message;
    });
  }
  const status = async (through = api) => (await through.get(`webhooks/${id}${query}`)).body;
  return Object.assign(to, {
    id,
    secret,
    path: `webhooks/${id}`,
    messages,
    changes: () => messages().flatMap(({ data }) => data.changes ?? []),
    /** Each change's `seq` and each other message's type, in the order of their arrival. */
    line: () => messages().flatMap(({ type, data }) => data.changes?.map(({ seq }) => seq) ?? type),
    status,
    caughtUp: (through = api) => eventually(async () => expect((await status(through)).waiting).toBe(0)),
  });
}

export const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

let added = 0;

/** New items, stored from outside the server and without a crawl. */
export async function addItems(
  space,
  count,
  { project = "default", spider: name = "test", content = "Some text." } = {},
) {
  const store = await (await space.runtime()).store();
  const { spider } = await store.saveSpider(project, name, { name }, null);
  const at = new Date().toISOString();
  const items = upTo(count).map(() => {
    const url = `https://gazette.example/${added++}`;
    const item = {
      url,
      title: "A title",
      content,
      author: null,
      published_date: null,
      source: "custom",
      extracted_at: at,
      metadata: {},
    };
    return { key: url, item, scrapedAt: at };
  });
  await store.importItems(spider, items);
}
