import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { extractPage } from "../../src/app/index.ts";
import { definePlugin } from "../../src/index.ts";
import { buildSpider } from "../../src/spider/spider.ts";
import { run, runtimeIn } from "../helpers/runtime.ts";
import { ROOT, workspace } from "../helpers/workspace.ts";
import { NOTICE_TEXT, notice } from "./helpers.ts";

const HOOK = "{ onItem: (item) => item }";

test("plugins are files or packages under the root, from the variable and then the option, each once", async () => {
  const space = workspace();
  space.write("plugins/first.mjs", `export default ${HOOK}`);
  space.write("second.cjs", `module.exports = ${HOOK}`);
  space.write("compiled.cjs", `exports.__esModule = true; exports.default = ${HOOK}`);
  space.write("node_modules/@port/esm-only/package.json", { exports: { import: "./main.mjs" } });
  space.write("node_modules/@port/esm-only/main.mjs", `export default ${HOOK}`);
  space.write(".env", "SCRAPAI_PLUGINS=plugins/first.mjs, ./second.cjs,@port/esm-only,");
  const plugins = [join(space.folder, "second.cjs"), "compiled.cjs", definePlugin({ name: "own", onItem() {} })];
  const runtime = await runtimeIn(space.folder, { env: {}, plugins });
  expect(runtime.plugins.map(({ name }) => name)).toEqual(["first", "second", "@port/esm-only", "compiled", "own"]);
});

test.each([
  ["export const a = 1", "bad.mjs: a plugin's default export must be an object. Write it like"],
  ["export default {", "bad.mjs: this plugin cannot be loaded: "],
  ['throw new Error("no key")', "bad.mjs: this plugin cannot be loaded: no key."],
  ["export default {}", "bad.mjs: this plugin does nothing."],
  ["export default { onitem() {} }", 'bad.mjs: onitem: unknown key. Did you mean "onItem"?'],
  ["export default { onRequest: {} }", "bad.mjs: onRequest: must be a function."],
  ["export default { extractors: [] }", "bad.mjs: extractors: must be an object."],
  ['export default { processors: { a: "b" } }', "bad.mjs: processors.a: must be a function."],
  ['export default { extractors: { "a,b"() {} } }', "bad.mjs: extractors.a,b: not a usable name."],
  ["export default { extractors: { Learned() {} } }", "extractors.Learned: this name is built in. Choose another."],
  ["export default { extractors: { pdf() {} } }", "extractors.pdf: this name is built in."],
  ["export default { processors: { strip() {} } }", "processors.strip: this name is built in."],
  ["export default { extractors: { NOTICE() {} } }", 'extractors.NOTICE: the plugin "good" has this name already.'],
  ['export default { name: "good", onItem() {} }', 'bad.mjs: name: another plugin is "good".'],
])("%s is refused", async (source, message) => {
  const space = workspace();
  space.write("good.mjs", "export default { extractors: { notice() {} } }");
  space.write("bad.mjs", source);
  const opening = runtimeIn(space.folder, { plugins: ["good.mjs", "bad.mjs"] });
  await expect(opening).rejects.toMatchObject({ code: "config", message: expect.stringContaining(message) });
});

test.each([
  [{ plugins: ["./gone.mjs"] }, "./gone.mjs: there is no such plugin file."],
  [{ plugins: ["gone"] }, "gone: no such plugin package is installed."],
  [{ plugins: [7] }, "plugins[0]: must be a path, a package or an object."],
  [{ plugins: "./one.mjs" }, "plugins: must be a list."],
  [{ plugins: [{ onItem() {} }], env: { SCRAPAI_PLUGIN_TIMEOUT: "soon" } }, '"soon" is not a time limit.'],
])("%j is refused", async (options, message) => {
  await expect(runtimeIn(workspace().folder, options)).rejects.toThrow(message);
});

test("two runtimes at once each know only their own plugins", async () => {
  const open = (title) =>
    runtimeIn(workspace().folder, {
      plugins: title ? [{ extractors: { notice: () => ({ title, content: NOTICE_TEXT }) } }] : [],
    });
  const runtimes = await Promise.all(["North pier", "South pier", undefined].map(open));
  const extracting = runtimes.map((runtime) => run(runtime, extractPage, { html: notice("Pier"), order: ["notice"] }));
  expect(await Promise.allSettled(extracting)).toMatchObject([
    { value: { article: { title: "North pier" } } },
    { value: { article: { title: "South pier" } } },
    { reason: { message: expect.stringMatching(/"notice" is not an extractor\..*SCRAPAI_PLUGINS/) } },
  ]);
});

test("a misspelt name gets the plugin's as a suggestion", async () => {
  const { plugins } = await runtimeIn(workspace().folder, {
    plugins: [{ extractors: { notice() {} }, processors: { shout() {} } }],
  });
  const settings = { EXTRACTOR_ORDER: ["notise"], FIELDS: { a: { css: "p", processors: [{ type: "shuot" }] } } };
  const hint = "If it is a plugin's, name the plugin in SCRAPAI_PLUGINS.";
  expect(() => buildSpider({ settings }, { file: "a.json", plugins })).toThrow(
    [
      `a.json: settings.EXTRACTOR_ORDER[0]: "notise" is not an extractor. Did you mean "notice"? ${hint}`,
      `a.json: settings.FIELDS.a.processors[0].type: "shuot" is not a processor. Did you mean "shout"? ${hint}`,
    ].join("\n"),
  );
});

test("the JSON Schema takes a plugin's names, and still lists and checks the built-in ones", () => {
  const { properties } = JSON.parse(readFileSync(join(ROOT, "spider.schema.json"), "utf8")).properties.settings;
  const extractor = properties.EXTRACTOR_ORDER.items;
  expect(extractor.anyOf[0].enum).toContain("learned");
  expect(z.fromJSONSchema(extractor).safeParse("notice").success).toBe(true);
  const steps = properties.FIELDS.additionalProperties.properties.processors.items.anyOf;
  const builtIn = steps.slice(0, -1);
  const names = builtIn.map((step) => step.properties.type.const);
  expect(builtIn[names.indexOf("replace")].required).toEqual(["type", "old", "new"]);
  expect(steps.at(-1)).toMatchObject({ properties: { type: { type: "string", not: { enum: names } } } });
});

test("the command loads SCRAPAI_PLUGINS, and tells of a bad one without a stack trace", async () => {
  const space = workspace();
  space.write("page.html", notice("Pier closed"));
  space.write("ports.mjs", 'export default { extractors: { notice: ({ $ }) => ({ content: $(".notice").text() }) } }');
  space.write("bad.mjs", "export default { extractor: {} }");
  const extractWith = (SCRAPAI_PLUGINS) =>
    space.cli(["extract", "page.html", "--order", "notice", "--json"], { env: { SCRAPAI_PLUGINS } });
  const [good, bad] = await Promise.all([extractWith("ports.mjs"), extractWith("bad.mjs")]);
  expect(good.json().article).toMatchObject({ source: "notice", content: NOTICE_TEXT });
  expect(bad.status).toBe(2);
  expect(bad.json().error.message).toBe('bad.mjs: extractor: unknown key. Did you mean "extractors"?');
  expect(bad.stderr).not.toContain("    at ");
});
