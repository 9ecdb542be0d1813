// The health report as Markdown.
import { describeLostPages } from "../core/left-out.ts";
import type { SpiderHealth } from "../drift/health/summary.ts";
import { escapeText } from "../extract/write/markdown-inline.ts";
import { comparisonRows, rowPageRows } from "./health-table.ts";

/** Text from a page or a user, on one line and safe in a table's cell. */
const text = (given: string) => escapeText(given.replace(/\s+/g, " ")).replaceAll("|", "\\|");

function table([header = [], ...rows]: string[][]): string {
  return [header.map(text), header.map(() => "---"), ...rows.map((row) => row.map(text))]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}

function lossParagraphs({ lost_much }: SpiderHealth): string[] {
  if (lost_much.count === 0) return [];
  const { heading, lines } = describeLostPages(lost_much);
  return [heading, lines.map((line) => `- ${text(line)}`).join("\n"), text(lost_much.advice ?? "")];
}

export function markdownReport(title: string, spiders: SpiderHealth[]): string {
  const overview = table([
    ["spider", "diagnosis", "fresh items"],
    ...spiders.map(({ spider, diagnosis, sample }) => [spider, diagnosis, String(sample.items)]),
  ]);
  const sections = spiders.flatMap((health) => [
    `## ${text(health.spider)}: ${health.diagnosis}`,
    health.findings.map(({ check, message }) => `- **${check}**: ${text(message)}`).join("\n"),
    text(health.advice ?? ""),
    ...lossParagraphs(health),
    table(comparisonRows(health)),
    health.row_pages.length > 0 ? table(rowPageRows(health)) : "",
  ]);
  return `${[`# ${text(title)}`, overview, ...sections].filter(Boolean).join("\n\n")}\n`;
}
