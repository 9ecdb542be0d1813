import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { amountsIn } from "../../../src/extract/records/product/price/amounts.ts";
import { shownTextOf } from "../../../src/extract/records/product/shown/shown-text.ts";
import { Page } from "../../../src/html/page.ts";

const amountsOf = (html: string) => amountsIn(shownTextOf(new Page(html)));
const valuesOf = (html: string) => amountsOf(html).map(({ value }) => value);

const RUNS = { seed: 1, numRuns: 300 };
const STYLES = [
  ["en-US", "USD"],
  ["en-GB", "GBP"],
  ["en-IN", "INR"],
  ["de-DE", "EUR"],
  ["de-CH", "CHF"],
  ["fr-FR", "EUR"],
  ["nl-NL", "EUR"],
  ["pt-BR", "BRL"],
  ["pl-PL", "PLN"],
  ["sv-SE", "SEK"],
  ["ru-RU", "RUB"],
  ["tr-TR", "TRY"],
] as const;
const formats = fc.constantFrom(
  ...STYLES.map(([locale, currency]) => new Intl.NumberFormat(locale, { style: "currency", currency })),
);
const amounts = fc.integer({ min: 1, max: 999_999_999 }).map((cents) => cents / 100);

describe("amounts of money", () => {
  test("are read as each country writes them, also side by side", () => {
    const property = fc.property(formats, fc.array(amounts, { minLength: 1, maxLength: 3 }), (format, values) => {
      const html = values.map((value) => `<span>${format.format(value)}</span>`).join(" ");
      expect(valuesOf(`<p>Now ${html} each</p>`)).toEqual(values);
    });
    fc.assert(property, RUNS);
  });

  test("are read when the sign, the decimal mark and the cents have elements of their own", () => {
    const property = fc.property(formats, amounts, (format, value) => {
      const isApart = (type: string) => ["currency", "decimal", "fraction"].includes(type);
      const parts = format
        .formatToParts(value)
        .map((part) => (isApart(part.type) ? `<span>${part.value}</span>` : part.value));
      expect(valuesOf(`<p>${parts.join("")}</p>`)).toEqual([value]);
    });
    fc.assert(property, RUNS);
  });

  test("are finite, in order and apart in any jumble of signs and digits", () => {
    const pieces = fc.constantFrom(
      ..."$ € kr R 0 1 99 000 . , - – <b> </b> <p> <sup>".split(" "),
      " ",
      '<i class="price">',
    );
    const property = fc.property(fc.array(pieces, { maxLength: 30 }), (jumble) => {
      let readUpTo = 0;
      for (const { value, start, end } of amountsOf(jumble.join(""))) {
        expect(Number.isFinite(value) && value >= 0 && start >= readUpTo && end > start).toBe(true);
        readUpTo = end;
      }
    });
    fc.assert(property, RUNS);
  });

  test.each([
    ["$19<sup>99</sup>", [19.99]],
    ["19<sup>99</sup> €", [19.99]],
    ["19€99", [19.99]],
    ["19<sup>€99</sup>", [19.99]],
    ["€ 20,-", [20]],
    ["1.299 €", [1299]],
    ["12,800円", [12800]],
    ["٢٥٠ ر.س", [250]],
    ["10,00 – 24,50 €", [10, 24.5]],
    ["Model 3 – 24,50 €", [24.5]],
    ["<b>Size 42</b> <b>15 €</b>", [15]],
    ["<b>Phone 12</b> <b>799 €</b>", [799]],
    ["<div>$40</div><div>12</div>", [40]],
    ["<b>$40</b> <b>12 reviews</b>", [40]],
    ["$40 25% off", [40]],
    ['<span class="price">1 450</span>', [1450]],
    ["<span>1 450</span>", []],
    ["$5 million, or $3bn", []],
  ])("%s gives %j", (html, values) => {
    expect(valuesOf(html)).toEqual(values);
  });
});
