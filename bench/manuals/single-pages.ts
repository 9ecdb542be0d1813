// How much of a manual's page the default chain keeps when it sees that page alone.
import { isWanted } from "../generated-sites.ts";
import { atLeast, atMost, built, type Verdict } from "../harness.ts";
import { HELD_OUT } from "./manuals.ts";
import { pagesOf } from "./sample.ts";
import { ManualTally } from "./tally.ts";

const PAGES_PER_MANUAL = 60;

export async function manualPages(): Promise<Verdict[]> {
  const { extract } = await built("index.js");
  const all = new ManualTally();
  for (const manual of HELD_OUT.filter(({ name }) => isWanted(name))) {
    const own = new ManualTally();
    for (const { bytes, url, label } of pagesOf(manual, PAGES_PER_MANUAL)) {
      const { article } = await extract(bytes, { url });
      for (const tally of [own, all]) tally.add(label, article);
    }
    console.log(`${manual.name}: ${own}`);
  }
  console.log(`all: ${all}`);
  return [
    atLeast("recall on manuals, a page at a time", all.recall, 0.985),
    atLeast("precision", all.precision, 0.97),
    atLeast("code blocks kept", all.codeKept, 0.99),
    atMost("pages with an invented author or date", all.invented, 0.01),
  ];
}
