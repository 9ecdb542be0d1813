// The tables of both health reports.
import type { ItemFigures, SpiderHealth } from "../drift/health/summary.ts";

function percent({ items }: ItemFigures, share = 0): string {
  return items === 0 ? "" : `${Math.round(share * 100)}%`;
}

/** Compares a spider's history with its fresh sample. The first row is the header. */
export function comparisonRows({ history, sample }: SpiderHealth): string[][] {
  const shareRows = (key: "filled" | "sources", label: string) =>
    Object.keys({ ...history[key], ...sample[key] }).map((name) => [
      `${label} ${name}`,
      percent(history, history[key][name]),
      percent(sample, sample[key][name]),
    ]);
  return [
    ["", "history", "sample"],
    ["items", String(history.items), String(sample.items)],
    ...shareRows("sources", "from"),
    ...shareRows("filled", "with"),
    ["median characters", String(history.median_chars ?? ""), String(sample.median_chars ?? "")],
  ];
}

/** How many rows each page gave, and why it gave no more. Empty for a spider without rows. */
export function rowPageRows({ row_pages }: SpiderHealth): string[][] {
  const rows = row_pages.map(({ url, stored, rows: now, reason, message, advice }) => [
    url,
    String(stored),
    String(now ?? ""),
    reason ? `${reason}: ${message}. ${advice ?? ""}`.trim() : "",
  ]);
  return rows.length === 0 ? [] : [["page", "rows stored", "rows now", ""], ...rows];
}
