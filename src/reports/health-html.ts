import { describeLostPages } from "../core/left-out.ts";
import { comparisonOf, type SpiderHealth } from "../drift/health/summary.ts";
import { escapeHtml } from "../extract/write/clean-html.ts";
import { colourOf } from "./plot.ts";

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [400, 170, 40, 8, 22];
const PLOT_HEIGHT = HEIGHT - TOP - BOTTOM;
const MAX_BAR_WIDTH = 36;
const FAULT_COLOURS: Record<string, string> = { rejected: "#999", failed: "#222" };

const STYLE = `body{font:15px/1.45 system-ui,sans-serif;color:#1c1c1c;max-width:1180px;margin:2rem auto;padding:0 1rem}
section{border-top:1px solid #ddd}li{overflow-wrap:anywhere}.row{display:flex;flex-wrap:wrap;gap:1.5rem;align-items:start;margin-bottom:1rem}figure{margin:0;width:${WIDTH}px}
figcaption{font-weight:600}svg{font-size:11px}td{padding:0 .5rem;text-align:right}td:first-child{text-align:left;padding-left:0}
.key{font-size:13px;margin-right:.7rem;white-space:nowrap}.key i{display:inline-block;width:.7em;height:.7em;margin-right:.25em}.healthy{color:#17692f}.failing{color:#b3261e}`;

const yOf = (share: number) => (TOP + PLOT_HEIGHT * (1 - share)).toFixed(1);

function figure(
  title: string,
  marks: string,
  axis: { top: string; first: string },
  keys: [name: string, colour: string][],
): string {
  const frame = `<path d="M${LEFT} ${TOP}V${HEIGHT - BOTTOM}H${WIDTH}" fill="none" stroke="#bbb"/><g text-anchor="end"><text x="${LEFT - 4}" y="${TOP + 4}">${axis.top}</text><text x="${LEFT - 4}" y="${HEIGHT - BOTTOM}">0</text><text x="${WIDTH}" y="${HEIGHT - 6}">this check</text></g><text x="${LEFT}" y="${HEIGHT - 6}">${escapeHtml(axis.first.slice(0, 10))}</text>`;
  const legend = keys
    .map(([name, colour]) => `<span class="key"><i style="background:${colour}"></i>${escapeHtml(name)}</span>`)
    .join(" ");
  return `<figure><figcaption>${title}</figcaption><svg role="img" aria-label="${title}" width="${WIDTH}" height="${HEIGHT}">${frame}${marks}</svg>${legend}</figure>`;
}

function runsPlot({ runs, sample }: SpiderHealth): string {
  const bars = [
    ...runs.filter(({ counts }) => Object.keys(counts).length > 0),
    { started_at: "this check", counts: sample.counts },
  ];
  const names = [...new Set(bars.flatMap(({ counts }) => Object.keys(counts)))].sort(
    (a, b) => Number(a in FAULT_COLOURS) - Number(b in FAULT_COLOURS),
  );
  const keys = names.map((name, index): [string, string] => [name, FAULT_COLOURS[name] ?? colourOf(index)]);
  const width = Math.min(MAX_BAR_WIDTH, (WIDTH - LEFT) / bars.length - 2);
  const marks = bars.flatMap(({ started_at, counts }, index) => {
    const x = LEFT + 2 + (bars.length === 1 ? 1 : index / (bars.length - 1)) * (WIDTH - LEFT - 2 - width);
    const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
    let below = 0;
    return keys.flatMap(([name, colour]) => {
      const count = counts[name] ?? 0;
      below += count;
      const label = escapeHtml(`${started_at.slice(0, 16)}: ${count} ${name}`);
      return count === 0
        ? []
        : `<rect x="${x.toFixed(1)}" y="${yOf(below / total)}" width="${width.toFixed(1)}" height="${((PLOT_HEIGHT * count) / total).toFixed(1)}" fill="${colour}"><title>${label}</title></rect>`;
    });
  });
  return figure("Each run's pages, by source", marks.join(""), { top: "100%", first: runs[0]?.started_at ?? "" }, keys);
}

function fieldsPlot({ periods, sample, history }: SpiderHealth): string {
  const points = sample.items > 0 ? [...periods, sample] : periods;
  const keys = Object.keys(history.filled).map((name, index): [string, string] => [name, colourOf(index)]);
  const marks = keys.map(([name, colour], series) => {
    // Lines that agree would hide each other.
    const line = points.map(
      ({ filled }, index) =>
        `${(LEFT + 4 + (index / Math.max(1, periods.length)) * (WIDTH - LEFT - 8)).toFixed(1)},${Number(yOf(filled[name] ?? 0)) + (series - keys.length / 2) * 1.5}`,
    );
    return `<polyline points="${line.join(" ")}" fill="none" stroke="${colour}" stroke-width="1.5"/>`;
  });
  return figure("Items with each field", marks.join(""), { top: "100%", first: periods[0]?.until ?? "" }, keys);
}

function lossList({ lost_much }: SpiderHealth): string {
  if (lost_much.count === 0) return "";
  const { heading, lines } = describeLostPages(lost_much);
  const items = lines.map((line) => `<li>${escapeHtml(line)}`).join("");
  return `<p>${heading}</p><ul>${items}</ul><p>${escapeHtml(lost_much.advice ?? "")}</p>`;
}

function section(health: SpiderHealth): string {
  const { spider, diagnosis, findings, advice, periods } = health;
  const rows = comparisonOf(health).map((row) => `<tr>${row.map((cell) => `<td>${escapeHtml(cell)}`).join("")}`);
  return `<section><h2>${escapeHtml(spider)}: <span class="${diagnosis === "healthy" ? "healthy" : "failing"}">${diagnosis}</span></h2>
<ul>${findings.map(({ check, message }) => `<li><b>${check}</b>: ${escapeHtml(message)}`).join("")}</ul><p>${escapeHtml(advice ?? "")}</p>${lossList(health)}
<div class="row"><table>${rows.join("")}</table>${runsPlot(health)}${periods.length > 0 ? fieldsPlot(health) : ""}</div></section>`;
}

/** One self-contained page, with the failing spiders first. */
export function htmlReport(title: string, spiders: SpiderHealth[]): string {
  const [failing, healthy] = [true, false].map((fails) =>
    spiders.filter(({ diagnosis }) => (diagnosis !== "healthy") === fails),
  ) as [SpiderHealth[], SpiderHealth[]];
  return `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${escapeHtml(title)}</title><style>${STYLE}</style><h1>${escapeHtml(title)}</h1><p>${healthy.length} healthy, ${failing.length} failing.</p>
${[...failing, ...healthy].map(section).join("\n")}</html>
`;
}
