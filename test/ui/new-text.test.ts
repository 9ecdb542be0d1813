import { expect, test } from "vitest";
import { parse } from "yaml";
import { freeName, withName } from "../../ui/src/new/names.ts";
import { typedAddress } from "../../ui/src/new/typed-address.ts";

test.each([
  ["  Example.org/news ", "https://example.org/news"],
  ["<http://example.org/a b>", "http://example.org/a%20b"],
  ["HTTPS:/example.org", "https://example.org/"],
  ["https// example.org", "https://example.org/"],
  ["//example.org?q=a:b", "https://example.org/?q=a:b"],
  ["httpbin.example", "https://httpbin.example/"],
  ["example.org:443", "https://example.org/"],
  ["localhost:8321", "http://localhost:8321/"],
  ["127.0.0.1/docs", "http://127.0.0.1/docs"],
  ["", undefined],
  ["news", undefined],
  ["the town's news.", undefined],
  ["ada@example.org", undefined],
  ["javascript:alert(1)", undefined],
  ["ftp://example.org", undefined],
])("%j is the address %s", (typed, url) => {
  expect(typedAddress(typed)).toBe(url);
});

test("a proposal gets a free name, which stays text in its YAML", () => {
  expect(freeName("news", ["news", "news_2", "newsroom"])).toBe("news_3");
  const text = "# A comment\nname: site\ncallbacks:\n  name: other\n";
  for (const name of ["news", "123", "1e3", "-", "True", "null"])
    expect(parse(withName(text, name))).toEqual({ name, callbacks: { name: "other" } });
});
