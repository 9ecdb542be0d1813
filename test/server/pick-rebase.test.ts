import { expect, test } from "vitest";
import { rebased } from "../../src/app/upkeep/picks/rebase.ts";

test("a draft's change to a rule does not land on another rule that has taken its place", () => {
  const [news, shop] = [{ allow: ["/news/"] }, { allow: ["/shop/"] }];
  const draft = { rules: [{ ...news, callback: "rows" }, shop] };
  expect(() => rebased(draft, { rules: [news, shop] }, { rules: [shop, news] })).toThrow("also changes rules.");
});

test("keys that each side has added or removed are all carried over", () => {
  const base = { rules: [{ allow: ["/a/"] }], settings: { DEPTH_LIMIT: 1, KEEP_HTML: true } };
  const draft = { name: "news", rules: base.rules, settings: { DEPTH_LIMIT: 1, FIELDS: { deck: { css: "h2" } } } };
  const current = { rules: [], settings: { KEEP_HTML: true, FIELDS: { price: { css: "b" } } } };
  expect(rebased(draft, base, current)).toEqual({
    name: "news",
    rules: [],
    settings: { FIELDS: { price: { css: "b" }, deck: { css: "h2" } } },
  });
});
