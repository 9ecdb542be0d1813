import { measureScrapai, type Verdict, withServer } from "./harness.ts";

const TARGET = 1.5;

function peakFor(pages: number): Promise<number> {
  return withServer(["generated", String(pages)], async (url) => {
    const { items, peakMb } = await measureScrapai(`${pages} generated pages`, `${url}/pages/0`);
    if (items !== pages) throw new Error(`${pages} pages gave ${items} items`);
    return peakMb;
  });
}

/** Whether memory stays level as a crawl grows tenfold. */
export async function memory(): Promise<Verdict[]> {
  const small = await peakFor(5000);
  const ratio = (await peakFor(50_000)) / small;
  return [
    { name: "peak memory for 50,000 pages, against 5,000", ratio, target: `at most ${TARGET}`, met: ratio <= TARGET },
  ];
}
