import type { Block } from "../../html/block.ts";
import { proseChars } from "../trafilatura/regions.ts";
import { type TraitSums, traitSumsOf } from "./traits.ts";
import { runningSums } from "./view.ts";

/** What several groups of features read. `chars`, `prose` and `links` are running sums of characters. */
export interface RowMeasures {
  followsImage: readonly boolean[];
  chars: Float64Array;
  prose: Float64Array;
  links: Float64Array;
  traits: TraitSums;
}

export function measureRows(blocks: readonly Block[], followsImage: readonly boolean[]): RowMeasures {
  const sumsOf = (measure: (block: Block) => number) =>
    runningSums(blocks.length, (row) => measure(blocks[row] as Block));
  return {
    followsImage,
    chars: sumsOf(({ text }) => text.length),
    prose: sumsOf(proseChars),
    links: sumsOf(({ linkChars }) => linkChars),
    traits: traitSumsOf(blocks, followsImage),
  };
}
