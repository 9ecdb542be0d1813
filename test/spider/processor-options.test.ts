import { expect, test } from "vitest";
import { buildSpider } from "../../src/spider/spider.ts";

const withProcessor = (processor) =>
  buildSpider({ settings: { FIELDS: { tags: { css: "a::text", get_all: true, processors: [processor] } } } });

test("a misspelt option is named: in an error if the processor needs it, and else in a warning", () => {
  expect(() => withProcessor({ type: "regex", patern: "a" })).toThrow(
    '"patern" is not an option. Did you mean "pattern"?',
  );
  expect(withProcessor({ type: "join", seperator: "," }).warnings).toMatchObject([
    { fix: 'Did you mean "separator"?' },
  ]);
  expect(withProcessor({ type: "join", comment: "of tags" }).warnings).toEqual([]);
});
