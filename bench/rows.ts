import type { Verdict } from "./harness.ts";
import { peakGrowth } from "./peak-growth.ts";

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

export function rows(): Promise<Verdict[]> {
  const site = { kind: "listing", pages: 100, itemsPerPage: 100, spider: SPIDER };
  return peakGrowth("peak memory for 100,000 rows, against 10,000", site);
}
