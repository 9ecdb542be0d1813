import { measureScrapai, type Verdict, withServer } from "./harness.ts";

const TARGET = 1.5;
const ROWS_PER_PAGE = 100;

const SPIDER = {
  rules: [{ callback: "product" }],
  callbacks: {
    product: {
      rows: { selector: "tr", key: ["sku"] },
      extract: {
        sku: { css: ".sku::text" },
        name: { css: ".name::text" },
        price: { css: ".price::text", processors: [{ type: "number" }] },
      },
    },
  },
};

function peakFor(pages: number): Promise<number> {
  return withServer(["listing", String(pages)], async (url) => {
    const { items, peakMb } = await measureScrapai(`${pages} pages of rows`, `${url}/pages/0`, SPIDER);
    if (items !== pages * ROWS_PER_PAGE) throw new Error(`${pages} pages gave ${items} rows`);
    return peakMb;
  });
}

/** Whether memory stays level as a listing grows tenfold. */
export async function rows(): Promise<Verdict[]> {
  const small = await peakFor(100);
  const ratio = (await peakFor(1000)) / small;
  return [
    { name: "peak memory for 100,000 rows, against 10,000", ratio, target: `at most ${TARGET}`, met: ratio <= TARGET },
  ];
}
