// Whether a crawl's memory stays level as its site grows tenfold.
import { measureScrapai, type Verdict, withServer } from "./harness.ts";

const TARGET = 1.5;
const GROWTH = 10;

interface GrowingSite {
  /** A kind of site that server.ts serves. */
  kind: string;
  /** At the smaller size. */
  pages: number;
  itemsPerPage: number;
  spider?: Parameters<typeof measureScrapai>[2];
}

function peakFor({ kind, itemsPerPage, spider }: GrowingSite, pages: number): Promise<number> {
  return withServer([kind, String(pages)], async (url) => {
    const { items, peakMb } = await measureScrapai(`${pages} ${kind} pages`, `${url}/pages/0`, spider);
    if (items !== pages * itemsPerPage) throw new Error(`${pages} pages gave ${items} items`);
    return peakMb;
  });
}

export async function peakGrowth(name: string, site: GrowingSite): Promise<Verdict[]> {
  const small = await peakFor(site, site.pages);
  const ratio = (await peakFor(site, site.pages * GROWTH)) / small;
  return [{ name, ratio, target: `at most ${TARGET}`, met: ratio <= TARGET }];
}
