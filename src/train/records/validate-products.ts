// Scores the product model by cross-validation grouped by site.
import { appendTo } from "../../core/lists.ts";
import { type LabelledPage, readHtml } from "../../eval/corpus.ts";
import { type RecordScores, recordFigures, scoreRecord } from "../../eval/record-scores.ts";
import { type ProductModel, productModelOf } from "../../extract/records/product/model.ts";
import { productOf } from "../../extract/records/product/product.ts";
import { Page } from "../../html/page.ts";
import { foldOf } from "../folds.ts";
import { isProductPage, productSamplesOf, withoutMarkup } from "./product-samples.ts";
import { type SampledPage, trainProductModel } from "./train-products.ts";

export interface CorpusPage extends LabelledPage, SampledPage {
  folder: string;
}

const FOLDS = 5;

const pageOf = (labelled: LabelledPage) => new Page(readHtml(labelled), labelled.url);

export function sampledPage(labelled: LabelledPage, folder: string): CorpusPage {
  const page = pageOf(labelled);
  const samples = productSamplesOf(page, labelled);
  if (samples.length > 0) samples.push(...productSamplesOf(withoutMarkup(page), labelled));
  return { ...labelled, folder, samples };
}

/**
 * Each page is read with a model that has not seen its site. `fields` has each folder's figures, and `records` says for
 * each type of page whether each of its pages got a record.
 */
export function crossValidate(pages: readonly CorpusPage[]) {
  const foldOfPage = ({ site }: CorpusPage) => foldOf(site, FOLDS);
  const models = Array.from({ length: FOLDS }, (_, fold) =>
    productModelOf(trainProductModel(pages.filter((page) => foldOfPage(page) !== fold))),
  );
  const scores = new Map<string, RecordScores[]>();
  const records = new Map<string, boolean[]>();
  for (const labelled of pages) {
    const passedGate = labelled.samples.length > 0;
    const page = passedGate ? pageOf(labelled) : new Page("");
    const record = productOf(page, models[foldOfPage(labelled)] as ProductModel) ?? null;
    appendTo(scores, labelled.folder, scoreRecord(record, labelled.label, page));
    appendTo(records, isProductPage(labelled) ? "product" : (labelled.pageType ?? "other"), record !== null);
  }
  return { fields: new Map(Array.from(scores, ([folder, ofPages]) => [folder, recordFigures(ofPages)])), records };
}
