import fc from "fast-check";
import { expect, test } from "vitest";
import { alignBlocks } from "../../src/eval/align.ts";
import { variedSample } from "../../src/eval/sample.ts";
import { bootstrap, mean, median } from "../../src/eval/statistics.ts";
import { scoreStructures } from "../../src/eval/structure.ts";
import { jaccard, longestCommonSubsequence, shingles, wordOverlap } from "../../src/eval/text-scores.ts";
import { Page } from "../../src/html/page.ts";
import { prose } from "../helpers/server.ts";

test("word scores count each word as often as it occurs, in any letter case", () => {
  expect(wordOverlap("The the cat, dog", "the cat sat")).toEqual({
    precision: 0.5,
    recall: 2 / 3,
    f1: expect.closeTo(4 / 7),
  });
  expect(wordOverlap("cat, dog", "cat dog", "whitespace").f1).toBe(0.5);
  expect([wordOverlap("", "").f1, wordOverlap("", "cat").f1, wordOverlap("cat", "").f1]).toEqual([1, 0, 0]);
  expect(jaccard(["a", "a", "b"], ["b", "c"])).toBe(1 / 3);
  expect([shingles([..."abcde"]), shingles([..."ab"])]).toEqual([["a b c d", "b c d e"], ["a b"]]);
});

test("the longest common subsequence is that of the textbook algorithm", () => {
  const textbook = (first, second) =>
    first
      .reduce(
        (above, token) =>
          second.reduce(
            (row, other, at) => row.concat(token === other ? above[at] + 1 : Math.max(row[at], above[at + 1])),
            [0],
          ),
        Array(second.length + 1).fill(0),
      )
      .at(-1);
  const tokens = fc.array(fc.constantFrom(..."abcde"), { maxLength: 100, size: "max" });
  fc.assert(
    fc.property(tokens, tokens, (first, second) => longestCommonSubsequence(first, second) === textbook(first, second)),
  );
});

test("the bootstrap interval of a mean is near the normal one", () => {
  const values = Array.from({ length: 400 }, (_, index) => index % 2);
  expect(bootstrap(400, (places) => mean(places.map((place) => values[place])))).toEqual([
    expect.closeTo(0.451, 1.8),
    expect.closeTo(0.549, 1.8),
  ]);
  expect([median([3, 1, 2]), median([4, 1, 2, 3]), median([])]).toEqual([2, 2.5, null]);
});

test("a label is found once, with its short headings, and not in a teaser or a menu that repeats it", () => {
  const [first, second] = prose("bridges");
  const { blocks } = new Page(
    `<p>${first}</p><p>Home</p><p>${first}</p><p>${second}</p><h2>Costs</h2><p>Subscribe to our letter today</p><p>Costs</p>`,
  );
  expect(alignBlocks(blocks, `${first}\n${second}\nCosts`).shares).toEqual([0, 0, 1, 1, 1, 0, 0]);
});

test("structure is scored apart from words", () => {
  const { blocks } = new Page(
    "<table><tr><th>a<th>b<tr><td>c<td>d</table><ul><li>one<li>two</ul><pre>if x:\n    y</pre>",
  );
  const kept = (markdown) =>
    Object.values(scoreStructures(blocks, markdown)).map((score) => score.kept / score.labelled);
  expect(
    kept("| a | b |\n| --- | --- |\n| c | d |\n\n- [one](https://example.com/)\n- two\n\n```\nif x:\n    y\n```"),
  ).toEqual([1, 1, 1]);
  expect(kept("a b c d\none two\nif x:\ny")).toEqual([0, 0, 0]);
});

test("a sample has the rare verdicts, the small sections and the extreme lengths", () => {
  const common = Array.from({ length: 500 }, (_, index) => ({
    url: `https://example.com/news/${index}`,
    verdict: "learned",
    chars: 2000 + index,
  }));
  const rare = [
    { url: "https://example.com/news/wall", verdict: "paywall", chars: 0 },
    { url: "https://example.com/recipes/soup", verdict: "learned", chars: 2200 },
  ];
  const sample = variedSample([...common, ...rare], 10);
  expect(sample).toHaveLength(10);
  expect(sample).toEqual(expect.arrayContaining([...rare, common[0], common[499]]));
});
