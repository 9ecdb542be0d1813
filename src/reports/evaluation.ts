// One self-contained HTML page. It has no script and loads nothing, and its policy would block both.

import type { PageScore } from "../eval/score-page.ts";
import { diagnose, type Result } from "../eval/summary.ts";
import { figure, type ScoreTable, tablesOf } from "../eval/tables.ts";
import { escapeHtml } from "../extract/write/clean-html.ts";
import { collapse } from "../html/tree.ts";
import { differenceOf, snippetDifference } from "./difference.ts";
import { colourOf, type Point, scatterPlot } from "./plot.ts";

export interface ScoredPage {
  score: PageScore;
  /** The text that was scored, if the page is bad enough to be shown. */
  output: string | undefined;
}

export const BAD_F1 = 0.9;
const MAX_BAD_PAGES = 100;
const OPEN_PAGES = 3;

const STYLE = `body{font:15px/1.45 system-ui,sans-serif;color:#1c1c1c;max-width:1120px;margin:2rem auto;padding:0 1rem}
table{border-collapse:collapse;margin:0 0 1.5rem;display:block;overflow-x:auto}caption{text-align:left;font-weight:600;white-space:nowrap}
td,th{padding:.2rem .7rem;text-align:right;border-bottom:1px solid #ddd;font-variant-numeric:tabular-nums}td:first-child{text-align:left;padding-left:0}
.pair{display:grid;grid-template-columns:repeat(auto-fit,minmax(320px,1fr));gap:1rem}figure{margin:0 0 1rem}figcaption{font-weight:600}
svg{font-size:12px}svg path{stroke:#e2e2e2}.name{font-weight:600;paint-order:stroke;stroke:#fff;stroke-width:3px}
details{border-top:1px solid #ddd;padding:.4rem 0}summary{cursor:pointer;overflow-wrap:anywhere}h4{margin:.5rem 0 .2rem}small{color:#666}
pre{font:13px/1.4 system-ui,sans-serif;white-space:pre-wrap;overflow-wrap:anywhere;max-height:26rem;overflow:auto;background:#f7f7f7;padding:.6rem;margin:0}
del,ins{text-decoration:none}del{background:#ffd0c8}ins{background:#c9e2ff}`;

function tableHtml({ title, rows: [header = [], ...rows] }: ScoreTable): string {
  const cells = (row: string[], tag: string) =>
    `<tr>${row.map((cell) => `<${tag}>${escapeHtml(cell)}</${tag}>`).join("")}</tr>`;
  return `<table><caption>${escapeHtml(title)}</caption>${cells(header, "th")}${rows.map((row) => cells(row, "td")).join("")}</table>`;
}

function plots(results: Result[], pages: ScoredPage[][]): string {
  const tenths = (from: number) => Array.from({ length: 11 - from }, (_, step) => (from + step) / 10);
  const ofPages = pages.flatMap((scored, series) =>
    scored.flatMap(({ score: { text, page } }): Point[] =>
      text ? [{ x: text.recall, y: text.precision, series, label: page.id, isMinor: true }] : [],
    ),
  );
  const ofResults = results.map(({ name, recall, precision }, series) => ({
    x: recall ?? 0,
    y: precision ?? 0,
    series,
    label: name,
  }));
  const accuracy = scatterPlot(
    "Precision and recall: each page, and the means",
    [...ofPages, ...ofResults],
    { title: "recall", ticks: tenths(0) },
    { title: "precision", ticks: tenths(0) },
  );
  const timed = results.flatMap(({ name, f1, ms_per_page }, series) =>
    ms_per_page ? { x: ms_per_page, y: f1 ?? 0, series, label: name } : [],
  );
  if (timed.length === 0) return accuracy;
  const powers = timed.map(({ x }) => Math.log10(x));
  const least = Math.floor(Math.min(...powers));
  const ticks = Array.from({ length: Math.floor(Math.max(...powers)) - least + 2 }, (_, step) =>
    Number(`1e${least + step}`),
  );
  const lowest = Math.min(9, Math.floor(Math.min(...timed.map(({ y }) => y)) * 10));
  return (
    accuracy +
    scatterPlot(
      "Speed against accuracy",
      timed,
      { title: "ms a page", ticks, isLogarithmic: true },
      { title: "F1", ticks: tenths(lowest) },
    )
  );
}

function badPages({ name }: Result, series: number, pages: ScoredPage[]): string {
  const bad = pages
    .flatMap(({ score, output }) => {
      const fault = diagnose(score);
      return fault && output !== undefined ? { fault, output, label: score.page.label } : [];
    })
    .sort((a, b) => a.fault.f1 - b.fault.f1);
  const sections = bad.slice(0, MAX_BAD_PAGES).map(({ fault, output, label }, rank) => {
    const isFound = (snippet: string) => collapse(output).includes(collapse(snippet));
    const { missed, extra } =
      label.main_content === undefined
        ? snippetDifference(
            label.with?.filter((snippet) => !isFound(snippet)) ?? [],
            label.without?.filter(isFound) ?? [],
          )
        : differenceOf(label.main_content ?? "", output);
    return `<details${rank < OPEN_PAGES ? " open" : ""}><summary><b>${figure(fault.f1)}</b> ${fault.failure}: ${escapeHtml(fault.id)} <small>${escapeHtml(fault.url ?? "")}</small></summary>
${fault.message ? `<p>${escapeHtml(fault.message)}</p>` : ""}<div class="pair"><div><h4>The label, with <del>what was missed</del></h4><pre dir="auto">${missed}</pre></div>
<div><h4>The output, with <ins>what is extra</ins></h4><pre dir="auto">${extra}</pre></div></div></details>`;
  });
  const shown = bad.length > MAX_BAD_PAGES ? ` The worst ${MAX_BAD_PAGES} are shown.` : "";
  return `<h2 style="color:${colourOf(series)}">${escapeHtml(name)}</h2><p>${bad.length} of ${pages.length} pages have an F1 under ${BAD_F1}, or lost their structure.${shown}</p>${sections.join("\n")}`;
}

/** `pages` has each result's pages. */
export function reportHtml(folder: string, results: Result[], pages: ScoredPage[][]): string {
  const title = `Extraction scores for ${escapeHtml(folder)}`;
  return `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title><style>${STYLE}</style>
<h1>${title}</h1>
<div class="pair">${plots(results, pages)}</div>
${tablesOf(results).map(tableHtml).join("\n")}
${results.map((result, series) => badPages(result, series, pages[series] ?? [])).join("\n")}
</html>
`;
}
