import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseEnvFile } from "../../src/core/env-file.ts";
import { asProperty } from "../../src/core/option-names.ts";
import { strftime, strptime } from "../../src/core/strftime.ts";
import { readSitemap } from "../../src/extract/sitemap.ts";
import { parseSiteList } from "../../src/spider/site-list.ts";

const readSiteList = (text) => parseSiteList(Buffer.from(text), "sites.csv", asProperty);

test.each([
  ["KEY=a#b", "a#b"],
  ["export KEY = a b # note\r\nOTHER=1", "a b"],
  ['key="a # \\"b\\"" # note', 'a # "b"'],
  // biome-ignore lint/suspicious/noTemplateCurlyInString: this is the file's own syntax
  ["ROOT=/srv\nKEY=${ROOT}/data", "/srv/data"],
  ['KEY="C:\\data\\sites"', "C:\\data\\sites"],
  ["KEY=1\nnot a setting\nKEY='2'", "2"],
  ["# KEY=1\nKEY= # unset", undefined],
])(".env of %j gives %j", (text, value) => {
  expect(parseEnvFile(text, ".env")("KEY")).toBe(value);
});

test.each(["KEY: s3cret", 'KEY="s3cret', "KEY=“s3cret”", "KEY='s3'cret"])(
  ".env of %j is refused without its value",
  (text) => {
    expect(() => parseEnvFile(text, ".env")("KEY")).toThrow(
      /^\.env: KEY: its line cannot be read\. Write KEY=VALUE[^3]*$/,
    );
  },
);

test("a site list is read the same with any separator, line end and instruction", () => {
  const form = fc.record({
    delimiter: fc.constantFrom(",", ";", "\t", "|"),
    record_delimiter: fc.constantFrom("\n", "\r\n", "\r"),
    quoted: fc.boolean(),
    bom: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.array(fc.string({ unit: fc.constantFrom(...'ab é,;\t|"') })), form, (notes, options) => {
      const sites = notes.map((note, priority) => ({
        url: `https://example.com/${priority},x`,
        instruction: note.trim() || null,
        priority,
      }));
      const rows = sites.map(({ url, priority }) => [notes[priority], url, priority]);
      expect(readSiteList(stringify([["custom_instruction", "Url", "priority"], ...rows], options))).toEqual({
        sites,
        skipped: [],
        doubts: [],
      });
    }),
  );
});

test.each([
  ["site,priority\nhttps://a.example,1", 'no column is headed "url"'],
  ["url,priority\nhttps://a.example/x,y,1", "line 2: it has more cells than the header"],
  ['url,custom_instruction\nhttps://a.example,"open\nhttps://b.example,x', "never closed"],
])("the list %j is refused", (text, message) => {
  expect(() => readSiteList(text)).toThrow(message);
});

test("a day that strftime writes, strptime reads back", () => {
  const days = fc.date({ min: new Date("1970-01-01"), max: new Date("2068-01-01"), noInvalidDate: true });
  fc.assert(
    fc.property(
      days,
      fc.constantFrom("%Y%m%d", "%A, %-d %B %Y", "%b %d '%y", "%Y-%j", "%G-W%V-%u", "%Y %U %w", "%Y %W %a", "%x"),
      (day, format) => {
        expect(strptime(strftime(day, format), format)).toBe(day.toISOString().slice(0, 10));
      },
    ),
  );
});

test("a sitemap that is cut anywhere gives only whole URLs, and says that it was cut", () => {
  const urls = ["a?x=1&y=2", "b", "c"].map((path) => `https://example.com/${path}`);
  const xml = `<urlset>${urls.map((url) => `<url><loc>${url.replace("&", "&amp;")}</loc></url>`).join("")}</urlset>`;
  fc.assert(
    fc.property(fc.integer({ min: "<urlset>".length, max: xml.length - "urlset>".length }), (length) => {
      const { entries, breaksOff } = readSitemap(Buffer.from(xml.slice(0, length)), null, undefined);
      expect([entries.map(({ url }) => url), breaksOff]).toEqual([urls.slice(0, entries.length), true]);
    }),
  );
});
