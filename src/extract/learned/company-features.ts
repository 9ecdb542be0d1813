// The company that a block keeps: what the rows of its family are like, and those of the groups around it.
import { type Block, linkShare } from "../../html/block.ts";
import { familyMeans } from "./families.ts";
import { RowWriter } from "./row-writer.ts";
import { countBetween, TRAITS, type Trait, type TraitSums } from "./traits.ts";
import { COLUMNS, firstGroup, type PageView, WIDTH, widerRegion } from "./view.ts";

const OWN_TRAITS: Trait[] = ["dated", "profile", "linkedTitle"];
const FAMILY_TRAITS: Trait[] = ["sentence", "cut", "dated", "price", "copy", "linkedTitle"];
const GROUP_LEVELS = 3;

export function addCompanyFeatures(view: PageView, blocks: readonly Block[], traits: TraitSums): void {
  const out = new RowWriter(view.values, WIDTH, COLUMNS.company);
  const { family, kin, regions, sizes } = view;
  const has = (trait: Trait, row: number) => countBetween(traits[trait], row, row + 1);
  const sizeOf = (row: number) => sizes[row] as number;
  const allWords = sizes.reduce((sum, size) => sum + size, 0);
  const traitShares = FAMILY_TRAITS.map((trait) => familyMeans(family, (row) => has(trait, row)));
  const meanSizes = familyMeans(family, sizeOf);
  const meanSquares = familyMeans(family, (row) => sizeOf(row) ** 2);
  const kinSizes = familyMeans(kin, sizeOf);
  const kinLinks = familyMeans(kin, (row) => linkShare(blocks[row] as Block), sizeOf);
  for (let row = 0; row < view.count; row++) {
    const own = family.ofRow[row] as number;
    const ownKin = kin.ofRow[row] as number;
    const meanSize = meanSizes[own] as number;
    out.startRow(row);
    for (const trait of OWN_TRAITS) out.add(has(trait, row));
    for (const shares of traitShares) out.add(shares[own] as number);
    // Teasers are cut to one length, and posts are not.
    out.share(Math.sqrt(Math.max(0, (meanSquares[own] as number) - meanSize ** 2)), meanSize);
    out.share(sizeOf(row), meanSize);
    out.add(kinSizes[ownKin] as number);
    out.add(kinLinks[ownKin] as number);
    out.share((kinSizes[ownKin] as number) * (kin.counts[ownKin] as number), allWords);
    let group = firstGroup(view, row);
    for (let level = 0; level < GROUP_LEVELS; level++, group = widerRegion(regions, group)) {
      const start = regions.starts[group] ?? 0;
      const end = regions.ends[group] ?? 0;
      for (const trait of TRAITS) out.share(countBetween(traits[trait], start, end), end - start);
    }
    out.endRow();
  }
}
