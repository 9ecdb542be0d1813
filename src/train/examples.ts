// Turns a labelled page into what the trainers need.
import { alignBlocks } from "../eval/align.ts";
import type { Label, LabelledPage } from "../eval/corpus.ts";
import { readView } from "../extract/learned/read-view.ts";
import type { PageView } from "../extract/learned/view.ts";
import type { Block } from "../html/block.ts";
import type { Page } from "../html/page.ts";
import { collapse } from "../html/tree.ts";

export interface ExamplePage {
  site: string;
  pageType: string | null;
  view: PageView;
  /** For each row, the share of it that is content, and how much it counts. A row without a label counts nothing. */
  targets: Float32Array;
  weights: Float32Array;
}

/** A label that is mostly not on its page would teach that the page's text is no content. */
const MIN_FOUND = 0.5;
/** Short blocks cost little in words, but a lost heading or a kept byline is a fault to a reader. */
const BLOCK_WORDS = 4;
const MAX_ROW_WEIGHT = 0.2;
const MAX_SNIPPET_WEIGHT = 0.05;
/** A page's snippets share this, so that a long list of them does not outweigh other pages. */
const SNIPPETS_WEIGHT = 0.3;

/** A row weighs what it could cost the page's F1. */
function labelByText(blocks: Block[], text: string, { targets, weights }: ExamplePage): void {
  const { sizes, shares, labelSize, found } = alignBlocks(blocks, text);
  if (found < MIN_FOUND) return;
  targets.set(shares);
  weights.set(sizes.map((size) => Math.min(MAX_ROW_WEIGHT, (size + BLOCK_WORDS) / (labelSize + 100))));
}

/** A snippet labels the block that has it. Of several, any could be the wanted one, but all are unwanted. */
function labelBySnippets(blocks: Block[], label: Label, { targets, weights }: ExamplePage): void {
  const texts = blocks.map(({ text }) => collapse(text));
  const snippetCount = (label.with?.length ?? 0) + (label.without?.length ?? 0);
  const weight = Math.min(MAX_SNIPPET_WEIGHT, SNIPPETS_WEIGHT / snippetCount);
  for (const [target, snippets] of [label.without, label.with].entries()) {
    for (const snippet of snippets ?? []) {
      const rows = Array.from(texts.keys()).filter((row) => texts[row]?.includes(collapse(snippet)));
      for (const row of target === 1 && rows.length > 1 ? [] : rows) {
        targets[row] = target;
        weights[row] = weight / rows.length;
      }
    }
  }
}

export function exampleOf(page: Page, { site, pageType, label }: LabelledPage): ExamplePage {
  const { blocks, view } = readView(page);
  const example = {
    site,
    pageType,
    view,
    targets: new Float32Array(view.count),
    weights: new Float32Array(view.count),
  };
  if (label.main_content === undefined) labelBySnippets(blocks, label, example);
  else labelByText(blocks, label.main_content ?? "", example);
  return example;
}
