import { type Block, linkShare } from "../../html/block.ts";
import { proseChars } from "../trafilatura/regions.ts";
import { newColumn, summed } from "./columns.ts";
import { type Families, familiesOf } from "./families.ts";
import { firstHref, TRAITS, type Traits, traitsOf } from "./traits.ts";

/** What several groups of features read of each row. */
export interface RowMeasures {
  lengths: Float64Array;
  linkShares: Float64Array;
  /** The address of its first link. */
  hrefs: (string | undefined)[];
  /** Rows with the same text. */
  copies: Families;
  traits: Traits;
  /** Running sums: of the rows that have each trait, and of characters. */
  traitSums: Traits;
  chars: Float64Array;
  prose: Float64Array;
  links: Float64Array;
}

/** Goes through the blocks once. `firstCopies` has the first row with each row's text. */
function readBlocks(blocks: readonly Block[]) {
  const lengths = newColumn(blocks.length);
  const linkShares = newColumn(blocks.length);
  const linkChars = newColumn(blocks.length);
  const prose = newColumn(blocks.length);
  const firstCopies = new Int32Array(blocks.length);
  const firstRows = new Map<string, number>();
  for (let row = 0; row < blocks.length; row++) {
    const block = blocks[row] as Block;
    lengths[row] = block.text.length;
    linkShares[row] = linkShare(block);
    linkChars[row] = block.linkChars;
    prose[row] = proseChars(block);
    const first = firstRows.get(block.text);
    if (first === undefined) firstRows.set(block.text, row);
    firstCopies[row] = first ?? row;
  }
  return { lengths, linkShares, linkChars, prose, firstCopies };
}

export function measureRows(blocks: readonly Block[], followsImage: Float64Array): RowMeasures {
  const { lengths, linkShares, linkChars, prose, firstCopies } = readBlocks(blocks);
  const hrefs = blocks.map(firstHref);
  const copies = familiesOf(firstCopies);
  const traits = traitsOf(blocks, hrefs, copies, followsImage);
  return {
    lengths,
    linkShares,
    hrefs,
    copies,
    traits,
    traitSums: Object.fromEntries(TRAITS.map((trait) => [trait, summed(traits[trait])])) as Traits,
    chars: summed(lengths),
    prose: summed(prose),
    links: summed(linkChars),
  };
}
