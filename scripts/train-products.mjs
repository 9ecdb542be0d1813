// Trains models/products.json, and prints its cross-validated figures. docs/products.md has the command.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "./steps.mjs";

/** @param {string} file */
const built = (file) => import(pathToFileURL(join(ROOT, "dist", file)).href);

const folders = process.argv.slice(2);
if (folders.length === 0) {
  console.error("Name the folders of labelled pages: node scripts/train-products.mjs FOLDER...");
  process.exit(2);
}

const { readCorpus } = await built("eval/corpus.js");
const { PRODUCT_MODEL_FILE } = await built("extract/records/product/model.js");
const { trainProductModel } = await built("train/records/train-products.js");
const { crossValidate, sampledPage } = await built("train/records/validate-products.js");

// A later folder may label a page of an earlier one again, with more fields.
const labelled = new Map();
for (const folder of folders) {
  for (const page of readCorpus(folder).pages) labelled.set(`${page.id} ${page.url}`, { page, folder });
}
const pages = Array.from(labelled.values(), ({ page, folder }) => sampledPage(page, folder));

const { fields, records } = crossValidate(pages);
for (const [folder, figures] of fields) {
  for (const [field, { precision, recall, f1, labelled: values }] of Object.entries(figures)) {
    const shares = `precision ${precision.toFixed(3)}  recall ${recall.toFixed(3)}  F1 ${f1.toFixed(3)}`;
    console.log(`${folder}  ${field.padEnd(20)}  ${shares}  (${values} labelled)`);
  }
}
for (const [type, gotRecord] of records) {
  console.log(`${type.padEnd(14)} ${gotRecord.filter(Boolean).length} of ${gotRecord.length} pages get a product`);
}

writeFileSync(PRODUCT_MODEL_FILE, `${JSON.stringify(trainProductModel(pages))}\n`);
console.log(`Wrote ${PRODUCT_MODEL_FILE}.`);
