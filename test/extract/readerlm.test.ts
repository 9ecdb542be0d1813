import { json } from "node:stream/consumers";
import { expect, test, vi } from "vitest";
import { extract } from "../../src/index.ts";
import { article, articleSite, prose, reply, serve } from "../helpers/server.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

const PAGE = article("bridges", {
  head: "<style>p { color: red }</style>",
  after: '<script>track()</script><p class="price">Price: 40 pounds</p>',
});
const TEXT = prose("bridges").join("\n\n");
const SCHEMA = {
  type: "object",
  properties: { title: { type: "string" }, price: { type: "number" } },
  required: ["title", "price"],
};

/** Speaks the chat completions protocol, with answers that the test chooses. */
async function modelServer(answer, finish_reason = "stop") {
  const bodies = [];
  const server = await serve({
    "/v1/chat/completions": async (request, response) => {
      bodies.push(await json(request));
      const content = typeof answer === "function" ? answer(bodies.at(-1).messages[0].content) : answer;
      reply(
        200,
        {},
        JSON.stringify({ choices: [{ message: { role: "assistant", content }, finish_reason }] }),
      )(request, response);
    },
  });
  return { ...server, bodies, settings: { READERLM_URL: `${server.url}/v1` } };
}

const run = (settings) => extract(PAGE, { order: ["readerlm", "learned"], settings });

test("the model gets clean HTML, and its Markdown becomes the article", async () => {
  const { settings, bodies } = await modelServer(
    `\`\`\`markdown\n# Report on bridges\n\n${TEXT.replace("Tuesday", "**Tuesday**")}\n\`\`\``,
  );
  const { article } = await run(settings);
  expect(article).toMatchObject({
    source: "readerlm",
    title: "Report on bridges",
    content: TEXT,
    markdown: expect.stringContaining("**Tuesday**"),
  });
  expect(bodies).toMatchObject([
    {
      model: "jinaai/ReaderLM-v2",
      temperature: 0,
      messages: [{ role: "user", content: expect.stringContaining("<h1>Report") }],
    },
  ]);
  expect(bodies[0].messages[0].content).not.toMatch(/track\(\)|color: red|class=/);
});

test("JSON that fits the schema gives the item's fields", async () => {
  const { settings, bodies } = await modelServer('```json\n{"title": "Report on bridges", "price": 40}\n```');
  const { article } = await run({ ...settings, READERLM_SCHEMA: SCHEMA });
  expect(article).toMatchObject({ source: "readerlm", metadata: { price: 40, provenance: { title: "model" } } });
  expect(bodies[0].messages[0].content).toContain(JSON.stringify(SCHEMA));
});

test.each([
  ["loops on a paragraph", /loops/, `${TEXT}\n\n${`${prose("bridges")[2]}\n\n`.repeat(3)}`],
  ["loops on a word", /loops|not on the page/, `${TEXT} ${"report ".repeat(100)}`],
  ["is cut off", /cut off/, TEXT, "length"],
  ["lacks its closing fence", /cut off/, `\`\`\`markdown\n${TEXT}`],
  ["invents a word", /"mayor", which is not on the page/, `${TEXT} The mayor had read it.`],
  [
    "invents a sentence from the page's words",
    /not on the page/,
    `${TEXT}\n\nThe public would vote against the engineers because their committee ran long into next month.`,
  ],
  ["is not JSON", /not JSON/, TEXT, "stop", SCHEMA],
  ["breaks the schema", /READERLM_SCHEMA: price/, '{"title": "Report on bridges", "price": "40"}', "stop", SCHEMA],
  ["invents a value", /not on the page/, '{"title": "Report on bridges", "price": 975}', "stop", SCHEMA],
])("an answer that %s is rejected, and the chain moves on", async (_name, message, answer, finish, READERLM_SCHEMA) => {
  const { settings } = await modelServer(answer, finish);
  const { article, attempts } = await run({ ...settings, READERLM_SCHEMA });
  expect(attempts[0]).toMatchObject({
    outcome: "rejected",
    reason: "model_output",
    message: expect.stringMatching(message),
  });
  expect(article.source).toBe("learned");
});

test.each([
  [
    /HTTP 401.*bad key …/,
    (request, response) =>
      reply(401, {}, `bad key ${request.headers.authorization.slice("Bearer ".length)}`)(request, response),
  ],
  [/no chat completion/, reply(200, {}, "<html>")],
  [/no answer within 1 s/, () => {}],
])("an endpoint that fails is reported as %s, without the key", async (message, route) => {
  vi.stubEnv("READERLM_API_KEY", "secret-key");
  const server = await serve({ "*": route });
  const { article, attempts } = await run({ READERLM_URL: server.url, READERLM_TIMEOUT: 1 }).finally(vi.unstubAllEnvs);
  expect(attempts[0]).toMatchObject({
    outcome: "failed",
    reason: "model_unavailable",
    message: expect.stringMatching(message),
  });
  expect(article.source).toBe("learned");
});

test("in a crawl, the model is asked only about pages that the earlier extractors failed on", async () => {
  const model = await modelServer((prompt) => prose(/Report on (item \d)/.exec(prompt)[1]).join("\n\n"));
  const site = await serve(articleSite(3));
  site.routes["/a/0"] = site.routes["/a/0"].replace("<article>", '<article class="story">');
  const settings = {
    ...model.settings,
    EXTRACTOR_ORDER: ["custom", "readerlm"],
    CUSTOM_SELECTORS: { content: ".story" },
  };
  expect((await workspace().crawl(spiderFor(site, settings))).sources).toEqual({ readerlm: 2, custom: 1 });
  expect(model.bodies).toHaveLength(2);
});
