import { expect, test } from "vitest";
import { asSnakeCase } from "../../src/core/option-names.ts";
import { REASONS } from "../../src/core/outcomes.ts";
import { adviceFor, rowAdvice } from "../../src/crawl/advice.ts";
import { buildSpider } from "../../src/spider/spider.ts";

test("advice on a caller's spider names no command, and on the operator's it does", () => {
  const operators = buildSpider({ name: "test", start_urls: ["https://example.org/"] }, {});
  const allAdviceOn = (spider) =>
    Object.keys(REASONS)
      .flatMap((code) => [adviceFor({ code }, "https://example.org/a", spider, asSnakeCase), rowAdvice(code, spider)])
      .join("\n");
  expect(allAdviceOn(operators)).toContain('run "scrapai repair test"');
  const forCaller = allAdviceOn({ ...operators, caller: {} });
  expect(forCaller).toContain("repair the spider");
  expect(forCaller).not.toContain('"scrapai ');
});
