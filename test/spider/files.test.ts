import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { ConfigError } from "../../src/core/errors.ts";
import { parseSpiderFile } from "../../src/spider/file.ts";
import { SETTING_NAMES } from "../../src/spider/settings.ts";
import { buildSpider } from "../../src/spider/spider.ts";

const CLEAN = {
  name: "paper",
  start_urls: ["https://example.com/é"],
  rules: [{ allow: ["/\\d+"] }],
  settings: { DOWNLOAD_DELAY: 2 },
};
const load = (text, file = "s.json") => buildSpider(parseSpiderFile(Buffer.from(text), file), { file });

test.each([
  ["s.json", Buffer.from(`\ufeff${JSON.stringify(CLEAN, null, "\t").replaceAll("\n", "\r\n")}`)],
  ["s.json", Buffer.from(`\ufeff${JSON.stringify(CLEAN)}`, "utf16le")],
  ["s.json", Buffer.from(`// A comment\n${JSON.stringify(CLEAN)}`)],
  ["S.YML", Buffer.from(`\ufeff${stringify(CLEAN).replaceAll("\n", "\r\n")}`)],
  ["standard input", Buffer.from(stringify(CLEAN))],
])("%s as editors save it reads as the clean one (%#)", (file, bytes) => {
  expect(parseSpiderFile(bytes, file)).toEqual(CLEAN);
});

test("values count as people type them", () => {
  const { settings } = buildSpider({
    settings: { download_delay: "2", ROBOTSTXT_OBEY: "False", EXTRACTOR_ORDER: "Newspaper, trafilatura" },
  });
  expect(settings).toMatchObject({
    DOWNLOAD_DELAY: 2,
    ROBOTSTXT_OBEY: false,
    EXTRACTOR_ORDER: ["newspaper", "trafilatura"],
  });
});

test.each([
  ["s.json", '{\n  "name": "a",\n}', /s\.json: line 2, column 14: .*trailing comma/],
  ["s.json", '{"rules": [{"allow": ["\\d"]}]}', /line 1.*Double it/],
  ["s.yaml", "rules:\n  - allow: [a]\n   deny: [b]", /s\.yaml: line 3, column \d/],
  ["s.yaml", "settings:\n  CUSTOM_SELECTORS:\n    content: #main\n", /line 3.*comment.*quotes/],
  ["s.json", '{"start_url": []}', /start_url: unknown key.*"start_urls"/],
  ["s.json", '{"allowed_domains": ["https://example.com/"]}', /allowed_domains\[0\].*Write "example\.com"/],
  ["s.json", '{"rules": [{"callback": "parse_articel"}]}', /rules\[0\]\.callback.*"parse_article"/],
  ["s.json", '{"callbacks": {"parse": {"extract": {"a": {"css": "p"}}}}}', /callbacks\.parse: .*reserved/],
  [
    "s.json",
    '{"callbacks": {"c": {"extract": {"a": {"xpath": "//p[contain(., 1)]"}}}}}',
    /extract\.a\.xpath.*"contains/,
  ],
  ["s.json", "[".repeat(100_000), /nested more than 64 deep/],
])("a fault in %s is named with its place and its fix (%#)", (file, text, message) => {
  expect(() => load(text, file)).toThrow(message);
});

test("evasion settings are accepted with a warning", () => {
  expect(buildSpider({ settings: { CLOUDFLARE_ENABLED: true } }).warnings).toMatchObject([
    { key: "settings.CLOUDFLARE_ENABLED" },
  ]);
});

test("a concurrency that the spider sets is auto-throttle's target", () => {
  const target = (settings) => buildSpider({ settings }).settings.AUTOTHROTTLE_TARGET_CONCURRENCY;
  expect([target({}), target({ CONCURRENT_REQUESTS: 8 })]).toEqual([2, 8]);
});

test("any bytes and any values give a spider or a ConfigError", () => {
  const key = fc.constantFrom("name", "start_urls", "allowed_domains", "rules", "callbacks", "settings");
  const definitions = fc.oneof(
    fc.dictionary(key, fc.jsonValue()),
    fc.record({ settings: fc.dictionary(fc.constantFrom(...SETTING_NAMES), fc.jsonValue(), { maxKeys: 2 }) }),
  );
  const texts = fc.oneof(
    fc.string(),
    fc.uint8Array(),
    definitions.map((value) => JSON.stringify(value)),
  );
  const property = fc.property(texts, fc.constantFrom("s.json", "s.yaml"), (text, file) => {
    try {
      expect(load(text, file).rules).toBeInstanceOf(Array);
    } catch (error) {
      expect(error).toBeInstanceOf(ConfigError);
      expect(error.message).toContain(file);
    }
  });
  fc.assert(property, { numRuns: 1000 });
});
