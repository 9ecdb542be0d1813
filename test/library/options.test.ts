import { expect, onTestFinished, test, vi } from "vitest";
import { extract, readChanges } from "../../src/index.ts";
import { article, articleSite, serve } from "../helpers/server.ts";
import { collect, spiderFor, workspace } from "../helpers/workspace.ts";

const PAGE = article("ferries", { after: '<b class="desk">Harbour desk</b><i>Ada Lane</i>' });

function catchWarnings() {
  const spy = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.calls.map(([message]) => message);
}

test("extract applies FIELDS, after the chain or on their own", async () => {
  const FIELDS = { desk: { css: ".desk::text" }, author: { css: "i::text" } };
  const values = { author: "Ada Lane", metadata: { desk: "Harbour desk", tags: [] } };
  expect((await extract(PAGE, { settings: { FIELDS } })).article).toMatchObject({
    ...values,
    title: "Report on ferries",
  });
  const alone = await extract(PAGE, { order: ["custom"], settings: { FIELDS } });
  expect(alone.article).toMatchObject({ ...values, url: null, source: "custom", content: "" });
});

test("an unknown option is warned of once, with the nearest name, and the call goes on", async () => {
  const warnings = catchWarnings();
  const space = workspace();
  await extract(PAGE, { settings: { EXTRACTION_FOCUS: "all" }, explain: true, unset: undefined });
  for (const _ of [1, 2]) expect((await extract(PAGE, { focas: "all", FIELDS: {} })).article).not.toBeNull();
  await collect(readChanges({ ...space.options, aftr: 3 }));
  expect(warnings()).toEqual([
    'extract(): focas: not an option, so it is ignored. Did you mean "focus"?',
    'extract(): FIELDS: not an option, so it is ignored. Put it in "settings".',
    'readChanges(): aftr: not an option, so it is ignored. Did you mean "after"?',
  ]);
});

test("a function given as a callback is warned of", async () => {
  const warnings = catchWarnings();
  const site = await serve(articleSite(1));
  await workspace().crawl(spiderFor(site, {}, { rules: [{ callback() {} }] }), { callback() {} });
  expect(warnings()).toEqual([
    expect.stringMatching(/^crawl\(\): callback: not an option.*readItems/),
    expect.stringMatching(/^crawl\(\): spider\.rules\[0\]\.callback: a function is never called.*readItems/),
  ]);
});

test("extract works whatever the program's own .env holds, and takes settings of any class", async () => {
  const space = workspace();
  space.write(".env", Buffer.from("GREETING=gr\xfc\xdf dich\n", "latin1"));
  const start = process.cwd();
  onTestFinished(() => process.chdir(start));
  process.chdir(space.folder);
  class Settings {
    EXTRACTOR_ORDER = ["newspaper"];
  }
  expect((await extract(PAGE, { settings: new Settings() })).article.source).toBe("newspaper4k");
});
