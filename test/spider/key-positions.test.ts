import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { pathText } from "../../src/core/difference.ts";
import { keyFinder } from "../../src/spider/key-positions.ts";

const key = fc.stringMatching(/^k[a-z_]{0,5}$/);
const path = fc.tuple(key, fc.array(fc.oneof(key, fc.nat(3)), { maxLength: 5 })).map(([top, rest]) => [top, ...rest]);

/** The word "here" at that path, after other values. */
function valueWith([step, ...rest]) {
  if (step === undefined) return "here";
  if (typeof step === "number") return [...Array(step).fill({ other: [1] }), valueWith(rest)];
  return { other: "a\nb", [step]: valueWith(rest) };
}

test.each([
  ["YAML", (value) => stringify(value)],
  ["JSON", (value) => JSON.stringify(value, null, "\t")],
])("a key is found on its value's line in %s, and a missing one within it too", (_format, write) => {
  const property = fc.property(path, (steps) => {
    const text = write(valueWith(steps));
    const find = keyFinder(text, "draft");
    const line = text.split("\n").findIndex((one) => /\bhere\b/.test(one)) + 1;
    expect(find(pathText(steps))?.line).toBe(line);
    expect(find(pathText([...steps, "missing", 0]))?.line).toBe(line);
    expect(find("absent.key")).toBeUndefined();
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});
