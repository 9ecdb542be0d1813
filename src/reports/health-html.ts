// The health report as a web page.
import { describeLostPages } from "../core/left-out.ts";
import type { SpiderHealth } from "../drift/health/summary.ts";
import { escapeHtml } from "../extract/write/clean-html.ts";
import { FIGURE_WIDTH, fieldsPlot, runsPlot } from "./health-plots.ts";
import { comparisonRows, rowPageRows } from "./health-table.ts";

const STYLE = `body{font:15px/1.45 system-ui,sans-serif;color:#1c1c1c;max-width:1180px;margin:2rem auto;padding:0 1rem}
section{border-top:1px solid #ddd}li{overflow-wrap:anywhere}.row{display:flex;flex-wrap:wrap;gap:1.5rem;align-items:start;margin-bottom:1rem}figure{margin:0;width:${FIGURE_WIDTH}px}
figcaption{font-weight:600}svg{font-size:11px}td{padding:0 .5rem;text-align:right}td:first-child{text-align:left;padding-left:0}
.pages{margin-bottom:1rem}.pages td{vertical-align:top;white-space:nowrap}.pages td:first-child,.pages td:last-child{text-align:left;white-space:normal;overflow-wrap:anywhere}
.key{font-size:13px;margin-right:.7rem;white-space:nowrap}.key i{display:inline-block;width:.7em;height:.7em;margin-right:.25em}.healthy{color:#17692f}.failing{color:#b3261e}`;

const isHealthy = ({ diagnosis }: SpiderHealth) => diagnosis === "healthy";

function lossList({ lost_much }: SpiderHealth): string {
  if (lost_much.count === 0) return "";
  const { heading, lines } = describeLostPages(lost_much);
  const items = lines.map((line) => `<li>${escapeHtml(line)}`).join("");
  return `<p>${heading}</p><ul>${items}</ul><p>${escapeHtml(lost_much.advice ?? "")}</p>`;
}

function tableRow(cells: string[]): string {
  return `<tr>${cells.map((cell) => `<td>${escapeHtml(cell)}`).join("")}`;
}

function section(health: SpiderHealth): string {
  const { spider, diagnosis, findings, advice, periods } = health;
  const heading = `${escapeHtml(spider)}: <span class="${isHealthy(health) ? "healthy" : "failing"}">${diagnosis}</span>`;
  const findingItems = findings.map(({ check, message }) => `<li><b>${check}</b>: ${escapeHtml(message)}`).join("");
  const rows = comparisonRows(health).map(tableRow).join("");
  const rowPages = rowPageRows(health).map(tableRow).join("");
  const plots = runsPlot(health) + (periods.length > 0 ? fieldsPlot(health) : "");
  return `<section><h2>${heading}</h2>
<ul>${findingItems}</ul><p>${escapeHtml(advice ?? "")}</p>${lossList(health)}${rowPages && `<table class="pages">${rowPages}</table>`}
<div class="row"><table>${rows}</table>${plots}</div></section>`;
}

/** One self-contained page, with the failing spiders first. */
export function htmlReport(title: string, spiders: SpiderHealth[]): string {
  const healthy = spiders.filter(isHealthy);
  const failing = spiders.filter((health) => !isHealthy(health));
  return `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${escapeHtml(title)}</title><style>${STYLE}</style><h1>${escapeHtml(title)}</h1><p>${healthy.length} healthy, ${failing.length} failing.</p>
${[...failing, ...healthy].map(section).join("\n")}</html>
`;
}
