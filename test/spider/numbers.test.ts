import fc from "fast-check";
import { expect, test } from "vitest";
import { numberIn } from "../../src/core/numbers.ts";

const READINGS = {
  "1.299,00 €": 1299,
  "$1,299.00": 1299,
  "1 299,5": 1299.5,
  "CHF 1'299.–": 1299,
  "₹1,23,456": 123456,
  "1,23,456.75": 123456.75,
  "€12,-": 12,
  "12€99": 12.99,
  "12€15€": 12,
  "$.99": 0.99,
  "Rs.99": 99,
  "It costs 5.": 5,
  "1.299": 1299,
  "1,299": 1299,
  "0.299": 0.299,
  "1234.567": 1234.567,
  "1.5e-3": 0.0015,
  "007": 7,
  "5² m": 5,
  "-5": -5,
  "−5": -5,
  "–5,5 °C": -5.5,
  "-$5": -5,
  "$-5": -5,
  "-R$ 5": -5,
  "-.5": -0.5,
  "-0": 0,
  "SKU-5": 5,
  "Tea - 5": 5,
  "10-20": 10,
  "10 20": 10,
  "19.99 299": 19.99,
  "1,299 1,499": 1299,
  "100\n200": 100,
  "5 1000": 5,
  "١٬٢٩٩٫٥": 1299.5,
  "１，２９９円": 1299,
  "१२३": 123,
  "": null,
  free: null,
  "1.2.3": null,
  "12.05.2024": null,
  "19.9929.99": null,
  "1,299,00": null,
  "12345678901234567890": null,
  "1e999": null,
};

test.each(Object.entries(READINGS))("%j is %j", (text, number) => {
  expect(numberIn(text)).toBe(number);
});

test("`decimal` decides only what reads both ways", () => {
  expect(numberIn("1.299", { decimal: "." })).toBe(1.299);
  expect(numberIn("1.299", { decimal: "," })).toBe(1299);
  expect(numberIn("1,299", { decimal: "," })).toBe(1.299);
  expect(numberIn("12.50", { decimal: "," })).toBe(12.5);
  expect(numberIn("1.299.000", { decimal: "." })).toBe(1299000);
});

const LOCALES = ["en-US", "de-DE", "de-CH", "fr-FR", "en-IN", "sv-SE", "pt-BR", "ar-EG", "fa-IR", "bn-BD", "he-IL"];
const locale = fc.constantFrom(...LOCALES);
const amount = fc.integer({ min: -2e9, max: 2e9 }).map((cents) => cents / 100);
const written = (number, name) => number.toLocaleString(name, { minimumFractionDigits: 2 });

test("reads an amount as any locale writes it", () => {
  fc.assert(fc.property(amount, locale, (number, name) => numberIn(`Total: ${written(number, name)} €`) === number));
});

test("reads a whole number as any locale groups it", () => {
  fc.assert(fc.property(fc.integer(), locale, (number, name) => numberIn(number.toLocaleString(name)) === number));
});

test("never glues two amounts", () => {
  const between = fc.constantFrom(" ", "\u00a0", "-", " – ", "/", "\n", ", ", "€");
  const givesFirst = (first, second, name, gap) =>
    numberIn(written(first, name) + gap + written(second, name)) === first;
  fc.assert(fc.property(amount, amount, locale, between, givesFirst));
});

test("gives a finite number or null for any text", () => {
  const text = fc.string({ unit: fc.constantFrom(..."0129.,' -−e€٣𝟗x") });
  fc.assert(fc.property(text, (any) => numberIn(any) === null || Number.isFinite(numberIn(any))));
  expect(numberIn("1,000".repeat(1e6))).toBeNull();
});
