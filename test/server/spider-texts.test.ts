import { expect, test } from "vitest";
import { workspaceOf } from "../../src/app/runtime/workspace.ts";
import { saveVersion } from "../../src/app/spiders/versions.ts";
import { apiIn } from "../helpers/api.ts";
import { workspace } from "../helpers/workspace.ts";

const SHARING = "# scrapai: share comments\n";
const TEXT = `${SHARING}# The morning paper
start_urls: [https://news.example/]
rules:
  # Only these have text.
  - allow: ['/a/']
    callback: parse_article
settings:
  DOWNLOAD_DELAY: 1 # They asked for it.
  REMOVE_SELECTORS:
    - .advert # Above the fold
`;

const read = async (api) => (await api.get("spiders/news")).body;
const save = async (api, draft, base_version?) => (await api.put("spiders/news", { ...draft, base_version })).body;
const problemsOf = ({ warnings }) => warnings.map(({ problem }) => problem).join();

async function imported(space, text, name = "news.yaml") {
  space.write(`spiders/${name}`, text);
  const { status, stderr } = await space.command(["spiders", "import", `spiders/${name}`]);
  expect(status, stderr).toBe(0);
}

test("a text is kept with its version, through a change of comments alone and a rollback", async () => {
  const api = await apiIn(workspace());
  await save(api, { text: `\ufeff${TEXT.replaceAll("\n", "\r\n")}` });
  expect(await read(api)).toMatchObject({ version: 1, text: TEXT });

  const noted = `${TEXT}# Ask again in May \u0000\n`;
  const { saving } = (await api.post("spiders/news/check", { text: noted })).body;
  expect(saving).toEqual({ changes_definition: false, takes_over: false, leaves_file: false });
  expect(await save(api, { text: noted }, 1)).toMatchObject({ version: 2, change: "updated", warnings: [] });
  expect(await save(api, { text: noted }, 1)).toMatchObject({ version: 2, change: "unchanged", warnings: [] });
  const late = await save(api, { text: `${TEXT}# Late\n` }, 1);
  expect([late.change, problemsOf(late)]).toEqual(["unchanged", expect.stringContaining("keeps the comments")]);
  expect((await api.get("spiders/news/versions/2")).body).toMatchObject({ text: noted, changes: [], current: true });

  await api.post("spiders/news/rollback", { version: 1, base_version: 2 });
  expect(await read(api)).toMatchObject({ version: 3, text: TEXT });
});

test("a definition is written into the stored text, or else the save says that the comments stay behind", async () => {
  const api = await apiIn(workspace());
  await save(api, { text: TEXT });
  const { definition } = await read(api);
  expect((await save(api, { definition })).change).toBe("unchanged");
  definition.rules.unshift({ allow: ["/b/"] });
  definition.settings.REMOVE_SELECTORS.push("#share");
  definition.settings.DOWNLOAD_DELAY = 2;
  expect(await save(api, { definition }, 1)).toMatchObject({ version: 2, warnings: [] });
  const { text } = await read(api);
  const edited = TEXT.replace("rules:\n", "rules:\n  - allow:\n      - /b/\n").replace("DELAY: 1", "DELAY: 2");
  expect(text).toBe(`${edited}    - "#share"\n`);
  expect((await save(api, { text }, 2)).change).toBe("unchanged");

  await save(api, { text: "# Shared\nrules:\n  - allow: &same [/a/]\n  - allow: *same\n" }, 2);
  const parted = { rules: [{ allow: ["/a/"] }, { allow: ["/b/"] }] };
  expect(problemsOf(await save(api, { definition: parted }, 3))).toContain("this version has no comments");
  expect((await read(api)).text).toContain("/b/");
});

test("a file's shared comments are shown and make no version, and a caller's comments keep the operator's rights", async () => {
  const space = workspace();
  const api = await apiIn(space);
  await imported(space, `# yaml-language-server: $schema=${space.folder}/spider.schema.json\n${TEXT}`);
  expect(await read(api)).toMatchObject({ version: 1, text: TEXT });
  await imported(space, `${TEXT}# More\n`);
  expect(await read(api)).toMatchObject({ version: 1, text: `${TEXT}# More\n` });
  const { saving } = (await api.post("spiders/news/check", { text: TEXT.replace("/a/", "/b/") })).body;
  expect(saving).toEqual({ changes_definition: true, takes_over: true, leaves_file: true });

  const callers = `${TEXT}# A caller's\n`;
  expect((await save(api, { text: callers })).change).toBe("unchanged");
  expect(problemsOf(await save(api, { text: callers }, 1))).toBe("it no longer follows the operator's file");
  expect(await read(api)).toMatchObject({ version: 2, text: callers, saved_by: "operator" });
  await imported(space, TEXT);
  expect(await read(api)).toMatchObject({ version: 3, text: TEXT });
  expect((await api.get("spiders/news/versions/2")).body.text).toBe(callers);
});

test.each(["file", "caller"])("a repair keeps the comments of a %s's spider", async (origin) => {
  const space = workspace();
  const api = await apiIn(space);
  await (origin === "file" ? imported(space, TEXT) : save(api, { text: TEXT }));
  const where = await workspaceOf({ runtime: await space.runtime() });
  const stored = await where.store.findSpider("default", "news");
  const mended = JSON.parse(JSON.stringify(stored.definition).replace(".advert", ".promo"));
  await saveVersion(stored, stored.definition, mended, where);
  expect(await read(api)).toMatchObject({ version: 2, text: TEXT.replace(".advert", ".promo") });
});

test("a file's comments are neither stored nor shown unless it shares them", async () => {
  const space = workspace();
  const api = await apiIn(space);
  await imported(space, TEXT);
  await imported(space, TEXT.replace(SHARING, "# Log in as ann with s3cret\n"));
  const where = await workspaceOf({ runtime: await space.runtime() });
  const stored = await where.store.findSpider("default", "news");
  const mended = JSON.parse(JSON.stringify(stored.definition).replace(".advert", ".promo"));
  expect((await saveVersion(stored, stored.definition, mended, where)).file).not.toBeNull();
  expect(await read(api)).toMatchObject({ version: 2, text: expect.not.stringContaining("#") });
  expect(space.query("select text from spider_versions")).toEqual([{ text: null }, { text: null }]);

  const json = '// scrapai: share comments\n{ "start_urls": ["https://news.example/"] }\n';
  await imported(space, json, "news.json");
  expect((await read(api)).text).toBe(json);
});

test("a file that may hold a secret has no stored text", async () => {
  const space = workspace();
  const api = await apiIn(space);
  const endings = [
    "  DEFAULT_REQUEST_HEADERS: { X-Pass: s3cret }",
    "  # DEFAULT_REQUEST_HEADERS: { X-Pass: s3cret }",
    "  <<: { SESSION: s3cret }\n  SESSION: null",
    "# The password is s3cret",
    "# Cookie: id=s3cret",
    "# Was https://ann:s3cret@news.example/",
    "# s3cret0123456789abcdef0123456789",
  ];
  for (const ending of endings) {
    await imported(space, TEXT);
    expect((await read(api)).text).toBe(TEXT);
    await imported(space, `${TEXT}${ending}\n`);
    expect((await api.get("spiders/news")).text, ending).not.toMatch(/s3cret|morning paper/);
  }
  expect(JSON.stringify(space.query("select text from spider_versions"))).not.toContain("s3cret");
});
