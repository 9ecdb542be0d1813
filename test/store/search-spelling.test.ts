import Database from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { postgresDatabase } from "../helpers/postgres.ts";
import { pathsOf, workspace } from "../helpers/workspace.ts";
import { DATABASES, releasedWorkspace } from "./released-data.ts";
import { storeTexts, withStore } from "./stored-texts.ts";

/** A word as a page writes it, the searches that find it, and those that must not. */
const WORDS: [written: string, finds: string[], misses?: string[]][] = [
  ["Ελληνικά", ["ελληνικα", "ΕΛΛΗΝΙΚΑ", "ελλην*"]],
  ["δρόμος", ["ΔΡΟΜΟΣ", "δρομοσ"]],
  ["ΚΟΣΜΟΣ", ["κόσμος", "ΚΟΣ*"]],
  ["Ёлка", ["елка", "ёлка"]],
  ["за́мок", ["замок"], ["мок"]],
  ["किताब", ["किताब", "किता*"], ["कातिब", "ताब", "क"]],
  ["हिन्दी", ["हिन्दी"], ["हिन्दू", "दी"]],
  ["ज़मीन", ["जमीन", "\u095bमीन"]],
  ["বাংলা", ["বাংলা"], ["বালা", "লা"]],
  ["தமிழ்", ["தமிழ்"], ["தம"]],
  ["తెలుగు", ["తెలుగు"], ["తలగ", "గు"]],
  ["ශ්\u200dරී", ["ශ්රී"], ["රී"]],
  ["مَدْرَسَة", ["مدرسة"], ["م"]],
  ["أحمد", ["احمد"]],
  ["جمـــيل", ["جميل"]],
  ["کتاب", ["كتاب"]],
  ["שָׁלוֹם", ["שלום"], ["לו"]],
  ["CO₂", ["CO2", "co₂"]],
  ["H2O", ["H₂O"]],
  ["km²", ["km2"]],
  ["ﬁnance", ["finance", "finances"]],
  ["ＮＡＳＡ", ["nasa"]],
  ["Straße", ["strasse"]],
  ["Łódź", ["lodz"]],
  ["Diyarbakır", ["DİYARBAKIR"]],
  ["Việt", ["viet"]],
  ["Donau\u00adschiff", ["donauschiff"]],
  ["한국", ["한국", "한*"], ["하*"]],
];

describe.each(DATABASES)("on %s", (database) => {
  const empty = () => workspace(database === "postgres" ? postgresDatabase() : null);

  test("a word is found in any of its spellings, and the snippet has the page's own", async () => {
    const space = empty();
    await storeTexts(
      space,
      "test",
      WORDS.map(([written]) => `Before “${written}”, after.`),
    );
    await withStore(space, async (store) => {
      const spider = await store.findSpider("default", "test");
      const snippets = async (search) => {
        const found = [];
        for await (const { snippet } of store.readItems(spider, { search })) found.push(snippet);
        return found;
      };
      for (const [written, finds, misses = []] of WORDS) {
        for (const search of finds)
          expect.soft(await snippets(search), search).toEqual([`Before “**${written}**”, after.`]);
        for (const search of misses) expect.soft(await snippets(search), search).toEqual([]);
      }
    });
  });

  test("a sign or a footnote after a word is no part of it", async () => {
    const space = empty();
    await storeTexts(space, "test", ["Acme™ thanks Einstein¹ for it", "यह खुला। फिर", "בית־ספר", "کتاب\u200cها"]);
    for (const search of ["acme", "einstein", "खुला", "ספר", "کتاب"]) {
      expect
        .soft(await space.items("test", { search }), search)
        .toMatchObject([{ snippet: expect.stringContaining("**") }]);
    }
  });

  test("the snippet of a long text is where the most of the words are", async () => {
    const space = empty();
    const filler = "word ".repeat(40);
    await storeTexts(space, "test", [`A ferry. ${filler}The ferry\nstrike ends. ${filler}`]);
    const [{ snippet }] = await space.items("test", { search: "ferry strike" });
    expect(snippet).toBe(`…${"word ".repeat(7)}The **ferry** **strike** ends.${" word".repeat(13)}…`);
  });

  test("items that an earlier release stored are found in the same way", async () => {
    const space = releasedWorkspace(database);
    const found = {
      ελληνικα: ["/a/greek"],
      ΔΡΟΜΟΣ: ["/a/greek"],
      елка: ["/a/russian"],
      किताब: ["/a/hindi"],
      कातिब: [],
    };
    for (const [search, paths] of Object.entries(found)) {
      expect(pathsOf(await space.items("gazette", { search })), search).toEqual(paths);
    }
  });
});

test("SQLite's index follows what another program does to the items, over several batches", async () => {
  const space = workspace(null);
  await storeTexts(
    space,
    "test",
    Array.from({ length: 2100 }, (_, index) => `old ferry n${index + 1}`),
  );
  const ids = async (search) => (await space.items("test", { search })).map(({ id }) => id);
  expect(await space.items("test", { search: '"old ferries" n2100' })).toMatchObject([
    { snippet: "**old ferry** **n2100**" },
  ]);
  const edits = `update items set content = 'γέφυρα' where id < 2100; update items set title = 'Again' where id = 1;
    delete from items where id between 2 and 2098`;
  new Database(space.database).exec(edits).close();
  expect((await ids("γεφυρα")).sort()).toEqual([1, 2099]);
  expect(await ids("ferry")).toEqual([2100]);
  expect(space.query("select count(*) as entries from items_search")).toEqual([{ entries: 3 }]);
});
