// The company that a block keeps: what the rows of its family are like, and those of the groups around it.
import { ColumnWriter } from "./column-writer.ts";
import { differences, picked, products, shares, sharesOf, summed, totalOf } from "./columns.ts";
import { familyMeans } from "./families.ts";
import type { RowMeasures } from "./row-measures.ts";
import { TRAITS, type Trait } from "./traits.ts";
import { COLUMNS, type PageView } from "./view.ts";

const OWN_TRAITS: Trait[] = ["dated", "profile", "linkedTitle"];
const FAMILY_TRAITS: Trait[] = ["sentence", "cut", "dated", "price", "copy", "linkedTitle"];
const GROUP_LEVELS = 3;

export function addCompanyFeatures(view: PageView, { traits, traitSums, linkShares }: RowMeasures): void {
  const out = new ColumnWriter(view, COLUMNS.company);
  const { family, kin, sizes, groups, rowSums } = view;
  for (const trait of OWN_TRAITS) out.add(traits[trait]);
  for (const trait of FAMILY_TRAITS) out.addPicked(familyMeans(family, traits[trait]), family.ofMember);

  // Teasers are cut to one length, and posts are not.
  const meanSizes = familyMeans(family, sizes);
  const variances = differences(familyMeans(family, products(sizes, sizes)), products(meanSizes, meanSizes));
  const deviations = variances.map((variance) => Math.sqrt(Math.max(0, variance)));
  out.addPicked(shares(deviations, meanSizes), family.ofMember);
  out.add(shares(sizes, picked(meanSizes, family.ofMember)));

  const kinSizes = familyMeans(kin, sizes);
  out.addPicked(kinSizes, kin.ofMember);
  out.addPicked(familyMeans(kin, linkShares, sizes), kin.ofMember);
  out.addPicked(sharesOf(products(kinSizes, kin.counts), totalOf(summed(sizes))), kin.ofMember);

  for (const group of groups.slice(0, GROUP_LEVELS))
    for (const trait of TRAITS) out.addShares(traitSums[trait], rowSums, group);
  out.end();
}
