// The quick ways in which the model runs, each against the plain way.
import fc from "fast-check";
import { expect, test } from "vitest";
import { BatchForest } from "../../src/extract/learned/batch-forest.ts";
import { newColumn } from "../../src/extract/learned/columns.ts";
import { Forest, isForest, type StoredForest, sigmoid } from "../../src/extract/learned/forest.ts";
import { Lexicon } from "../../src/extract/learned/lexicon.ts";
import { mayNameRole, roleOf } from "../../src/extract/trafilatura/furniture.ts";
import { measure, measurePart } from "../../src/extract/trafilatura/measure.ts";
import type { Layout } from "../../src/extract/trafilatura/region.ts";
import { Page } from "../../src/html/page.ts";

const WIDTH = 4;
const THRESHOLDS = [-1e300, -1, 0, 0.1, 0.1 + 1e-12, 0.5, 3, 1e300];
const value = fc.constantFrom(...THRESHOLDS, -0, 0.3, 7, Number.NaN);

/** Splits may share children, as they may in a user's file. The leaves are eighths, so their order in a sum is of no account. */
const forests = fc
  .record({
    splits: fc.array(fc.tuple(fc.nat(WIDTH - 1), fc.constantFrom(...THRESHOLDS), fc.nat(9), fc.nat(9)), { size: "+1" }),
    roots: fc.array(fc.nat(50), { maxLength: 40, size: "max" }),
  })
  .map(({ splits, roots }): StoredForest => {
    const leaves = [-0.5, -0.125, 0.25, 0.375];
    const node = (place: number) => (place < splits.length ? place : ~(place % leaves.length));
    return {
      base: 0.5,
      roots: roots.map(node),
      features: splits.map(([feature]) => feature),
      thresholds: splits.map(([, threshold]) => threshold),
      left: splits.map(([, , ahead], at) => node(at + 1 + ahead)),
      right: splits.map(([, , , ahead], at) => node(at + 1 + ahead)),
      leaves,
    };
  });

test("a forest says the same of rows in batches as of each row alone", () => {
  const rowLists = fc.array(fc.array(value, { minLength: WIDTH, maxLength: WIDTH }), { maxLength: 100, size: "max" });
  const holds = (stored: StoredForest, rows: number[][]) => {
    expect(isForest(stored)).toBe(true);
    const columns = Array.from({ length: WIDTH }, (_, column) => rows.map((row) => row[column] as number));
    const starts = Float64Array.from(rows.keys(), (row) => (row % 5) - 2);
    const plain = new Forest(stored);
    const expected = Float32Array.from(rows, (row, at) => plain.predict(new Float32Array(row), 0, starts[at]));
    expect(new BatchForest(stored).predict(new Float32Array(columns.flat()), rows.length, starts)).toEqual(expected);
  };
  fc.assert(fc.property(forests, rowLists, holds));
});

test("a forest gives up on a hopeless row after its seventeenth tree, and goes on with the others", () => {
  const stored = { base: 0, roots: Array(40).fill(0), features: [0], thresholds: [0], left: [~0], right: [~1] };
  const forest = new BatchForest({ ...stored, leaves: [-0.5, 0.125] }, { givesUp: true });
  expect(forest.predict(new Float32Array([0, 1]), 2)).toEqual(new Float32Array([sigmoid(-8.5), sigmoid(5)]));
});

test("a lexicon knows the words that a Map does, even if they all want one slot", () => {
  const word = fc.oneof(
    fc.nat(40),
    fc.nat(40).map((number) => number << 20),
  );
  const holds = (entries: [number, number][], asked: number[]) => {
    const plain = new Map(entries);
    const lexicon = new Lexicon(
      entries.map(([known]) => known),
      entries.map(([, weight]) => weight),
    );
    for (const one of [...asked, ...plain.keys()]) expect(lexicon.weightOf(one)).toBe(plain.get(one) ?? 0);
  };
  fc.assert(fc.property(fc.array(fc.tuple(word, fc.integer())), fc.array(word), holds));
});

test("columns begin as zeros, and share no memory", () => {
  const columns = [0, 1, 4000, 4096, 100, 4097, 3000, 3000, 3000].map((length, at) => {
    const column = newColumn(length);
    expect(column).toEqual(new Float64Array(length));
    return column.fill(at);
  });
  expect(columns.every((column, at) => column.every((held) => held === at))).toBe(true);
});

test("the quick look at names misses no role", () => {
  const piece = fc.constantFrom(
    ..."nav Nav NAV ad Ads x X - _ 1 é side bar sidebar Advert post Body has- tags".split(" "),
    " ",
  );
  const holds = (pieces: string[]) => {
    const names = pieces.join("");
    const [element] = new Page(`<div class="${names}">`).named("div");
    if (element && roleOf(element, true) !== undefined) expect(mayNameRole(names)).toBe(true);
  };
  fc.assert(fc.property(fc.array(piece, { maxLength: 5 }), holds), { numRuns: 1000 });
  expect(["col-md-6 header", "topNav", "MAINMENU", "leftsidebar"].map(mayNameRole)).toEqual([false, true, false, true]);
});

test("part of a page has the regions that its blocks would have alone", () => {
  const piece = fc.constantFrom(
    "<div>",
    '<div class="share">',
    "<nav>",
    "</div>",
    "</nav>",
    "<p>",
    "<a href=x>",
    "word ",
  );
  const holds = (pieces: string[], dropped: number[]) => {
    const page = new Page(pieces.join(""));
    const some = page.blocks.filter((_, at) => !dropped.includes(at));
    const described = ({ regions, ofBlock, byElement }: Layout) => ({
      regions: regions.map(({ element, parent, classes, ...rest }) => [
        page.elements.indexOf(element),
        parent?.index,
        classes.text,
        rest,
      ]),
      ofBlock: ofBlock.map(({ index }) => index),
      byElement: page.elements.map((element) => [byElement.has(element), byElement.get(element)?.index]),
    });
    expect(described(measurePart(some, page.blocks, measure(page.blocks)))).toEqual(described(measure(some)));
  };
  fc.assert(fc.property(fc.array(piece, { maxLength: 60, size: "max" }), fc.array(fc.nat(5)), holds));
});
