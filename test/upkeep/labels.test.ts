import { expect, test } from "vitest";
import { Page } from "../../src/html/page.ts";
import { learnSelector } from "../../src/selectors/choose.ts";
import { customExample, firstMatch, wordsFor } from "../../src/selectors/custom-fields.ts";

const DESKS = ["Harbour", "Schools", "Sport", "Council", "Weather", "Markets"];
const SENTENCE = "The first boat in two winters left the north pier at seven on Monday, with forty passengers.";

/** No element has a name, and the desk's `section` is not the first, so its label is the cheapest way to find it. */
function pageOf(desk, label, extraParagraphs, afterText = "") {
  const text = `<p>${SENTENCE}</p>`.repeat(extraParagraphs + 1);
  return new Page(
    `<main><div><section>Top</section>${text}${afterText}</div><div><p>${label}</p><section>${desk}</section></div></main>`,
  );
}

function learnedWith(label) {
  const examples = DESKS.map((desk, number) => customExample(pageOf(desk, label, number), "desk", desk));
  return learnSelector(examples, { words: wordsFor("desk"), mayMiss: 0, mayDiffer: 0 }).css;
}

test("a label finds the value beside it", () => {
  expect(learnedWith("Filed under")).toBe('p:contains("Filed under") + section');
});

test.each(["in", "on", "with"])('the label "%s" is not used, since sentences have it too', (label) => {
  const laterPage = pageOf("Ferries", label, 0, "<section>A quotation</section>");
  expect(firstMatch(learnedWith(label), laterPage).children[0].data).toBe("Ferries");
});
