import { type Block, linkShare } from "../../html/block.ts";
import { proseChars } from "../trafilatura/regions.ts";
import { measured, summed } from "./columns.ts";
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

function copiesOf(blocks: readonly Block[]): Families {
  const firstRows = new Map<string, number>();
  const keys = new Int32Array(blocks.length);
  for (let row = 0; row < blocks.length; row++) {
    const { text } = blocks[row] as Block;
    const first = firstRows.get(text);
    if (first === undefined) firstRows.set(text, row);
    keys[row] = first ?? row;
  }
  return familiesOf(keys);
}

const lengthOf = ({ text }: Block) => text.length;
const linkCharsOf = ({ linkChars }: Block) => linkChars;

export function measureRows(blocks: readonly Block[], followsImage: Float64Array): RowMeasures {
  const lengths = measured(blocks, lengthOf);
  const hrefs = blocks.map(firstHref);
  const copies = copiesOf(blocks);
  const traits = traitsOf(blocks, hrefs, copies, followsImage);
  return {
    lengths,
    linkShares: measured(blocks, linkShare),
    hrefs,
    copies,
    traits,
    traitSums: Object.fromEntries(TRAITS.map((trait) => [trait, summed(traits[trait])])) as Traits,
    chars: summed(lengths),
    prose: summed(measured(blocks, proseChars)),
    links: summed(measured(blocks, linkCharsOf)),
  };
}
