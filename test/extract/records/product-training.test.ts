import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readCorpus } from "../../../src/eval/corpus.ts";
import { trainProductModel } from "../../../src/train/records/train-products.ts";
import { crossValidate, sampledPage } from "../../../src/train/records/validate-products.ts";

const SITES = 30;

/** Each site has a product's page and a list of prices. */
function labelledSites() {
  const folder = mkdtempSync(join(tmpdir(), "products-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const write = (id: string, site: number, html: string, ground_truth: object) => {
    writeFileSync(join(folder, `${id}.html`), html);
    writeFileSync(join(folder, `${id}.json`), JSON.stringify({ url: `https://shop${site}.test/${id}`, ground_truth }));
  };
  for (let site = 0; site < SITES; site++) {
    const prices = `<p class="price"><del>$90</del> $${site + 20}</p><p>Shipping: $4</p>`;
    const product = `<h1>Lamp</h1>${prices}<p>SKU: L-${site}0</p><p>Model: 778</p><button>Add to cart</button>`;
    write(`lamp-${site}`, site, product, { fields: { price: [`${site + 20}`], sku: [`L-${site}0`] } });
    const entries = [5, 6, 7].map((price) => `<li>Plain bulb <b class="price">$${price}</b></li>`);
    write(`bulbs-${site}`, site, `<h1>Bulbs</h1><ul>${entries.join("")}</ul>`, {});
  }
  return readCorpus(folder).pages.map((page) => sampledPage(page, "shops"));
}

test("the product model learns from labelled pages what holds on other sites", () => {
  const { fields, records } = crossValidate(labelledSites());
  const perfect = { f1: 1, labelled: SITES };
  expect(fields.get("shops")).toMatchObject({ "product.price": perfect, "product.sku": perfect });
  expect(records.get("other")).toEqual(Array(SITES).fill(false));
});

test("training without labelled products says what is missing", () => {
  expect(() => trainProductModel([])).toThrow("Add a folder of labelled product pages.");
});
