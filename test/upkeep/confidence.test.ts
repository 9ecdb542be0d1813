import fc from "fast-check";
import { expect, test } from "vitest";
import { learnFromExamples } from "../../src/authoring/fields/examples.ts";
import { Page } from "../../src/html/page.ts";
import { estimateField } from "../../src/selectors/confidence.ts";

const NAMES = ["Tern", "Skua", "Petrel", "Gannet", "Fulmar", "Puffin", "Eider", "Shag", "Auk", "Scoter", "Loon"];

/** Learns from the first of eleven boats' pages, and tries the selector on the others. */
function learn(field, value, draw) {
  const [page, ...others] = NAMES.map((name, index) => new Page(`<main>${draw(name, index)}</main>`));
  const { directive, estimate } = learnFromExamples(field, [{ page, value }], others);
  return { ...directive, ...estimate };
}

test("a field that is right everywhere is sure, although its values differ in form", () => {
  const lengths = ["12", "9.5 m", "31 ft", "8-10"];
  const draw = (name, index) => `<h1>${name}</h1><p class="length">${lengths[index % 4]}</p>`;
  const { css, confidence } = learn("length", "12", draw);
  expect(css).toBe(".length");
  expect(confidence).toBeGreaterThan(0.95);
});

test("a labelled field that many pages lack is still likely to be right", () => {
  const draw = (name, index) => `<ul>${"<li>Mooring".repeat(index)}${index % 2 ? "" : `<li>HULL_ID: ${name}-x`}</ul>`;
  const { css, confidence, findings } = learn("code", "Tern-x", draw);
  expect([css, findings.absent]).toEqual(['li:contains("HULL_ID:")', 5]);
  expect(confidence).toBeGreaterThan(0.75);
});

test("on pages of another kind, a field within a sentence is null rather than some other heading", () => {
  const draw = (name, index) => (index % 3 ? `<h2>${name}</h2><h2>Crew</h2>` : `<h2>Launch number ${index + 1}</h2>`);
  const { css, confidence } = learn("serial", "1", (name, index) => `<h1>${name}</h1>${draw(name, index)}`);
  expect(css).toBe('h2:contains("Launch number")');
  expect(confidence).toBeGreaterThan(0.7);
});

test("a selector that finds nothing on any other page is not", () => {
  const draw = (name, index) => `<h1>${name}</h1>${index === 0 ? '<p class="berth">North quay</p>' : ""}`;
  expect(learn("berth", "North quay", draw).confidence).toBeLessThan(0.2);
});

test("two places that agree on the example and nowhere else make it a toss-up", () => {
  const draw = (_name, index) => `<b class="summer">£${10 + index}</b><b class="winter">£${10 + 2 * index}</b>`;
  const { confidence, disputed } = learn("fare", "£10", draw);
  expect(disputed).toBe(10);
  expect(confidence).toBeCloseTo(0.5, 1);
});

test("words before the value that are the page's own are not taken for its label", () => {
  const { findings } = learn("port", "Port of Tern", (name) => `<p class="line">${name} – Port of ${name}</p>`);
  expect(findings.alike).toBe(10);
});

test("an estimate is a share, and a value that is lost never raises it", () => {
  const reading = fc.array(fc.constantFrom("£4", "£12.50", "free", "3 May 2024", ""), { maxLength: 2 });
  const holds = fc.property(fc.array(reading), fc.boolean(), (readings, isNamed) => {
    const withLast = (last) => estimateField({ examples: ["£9"], readings: [...readings, last], isNamed }).confidence;
    expect(withLast([])).toBeGreaterThan(0);
    expect(withLast([])).toBeLessThanOrEqual(withLast(["£7"]));
    expect(withLast(["£7"])).toBeLessThan(1);
  });
  fc.assert(holds, { seed: 1 });
});
