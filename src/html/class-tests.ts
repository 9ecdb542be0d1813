// A page repeats a few hundred `class` values over thousands of elements, and a site repeats them on every page.
// So a pattern is tried once on each value, and not on each element.
import type { Element } from "domhandler";

/** Each test has one bit in both numbers. */
export interface ClassFacts {
  tried: number;
  passed: number;
}

/** V8 keeps a whole number of this many bits without a box. */
const MAX_TESTS = 30;
const MAX_KEPT_VALUES = 4000;
const MAX_KEPT_CHARS = 500;

const NO_CLASS: ClassFacts = { tried: -1, passed: 0 };
const factsByValue = new Map<string, ClassFacts>();
let tests = 0;

function factsOf(value: string | undefined): ClassFacts {
  if (value === undefined) return NO_CLASS;
  const known = factsByValue.get(value);
  if (known) return known;
  const facts = { tried: 0, passed: 0 };
  if (factsByValue.size === MAX_KEPT_VALUES) factsByValue.clear();
  if (value.length <= MAX_KEPT_CHARS) factsByValue.set(value, facts);
  return facts;
}

/** A test of whether an element has a `class` that matches. Make it once, at the top of a module. */
export function classTest(pattern: RegExp): (element: Element) => boolean {
  if (tests === MAX_TESTS) throw new Error(`There is room for only ${MAX_TESTS} class tests.`);
  const bit = 1 << tests++;
  return (element) => {
    element.classFacts ??= factsOf(element.attribs.class);
    const facts = element.classFacts;
    if ((facts.tried & bit) === 0) {
      if (pattern.test(element.attribs.class as string)) facts.passed |= bit;
      facts.tried |= bit;
    }
    return (facts.passed & bit) !== 0;
  };
}
