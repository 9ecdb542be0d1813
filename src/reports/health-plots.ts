// The two plots of a spider in the HTML health report, as inline SVG. Lengths are in pixels.
import type { SpiderHealth } from "../drift/health/summary.ts";
import { sum } from "../eval/statistics.ts";
import { escapeHtml } from "../extract/write/clean-html.ts";
import { colourOf } from "./plot.ts";

export const FIGURE_WIDTH = 400;
const FIGURE_HEIGHT = 170;
const MARGIN = { left: 40, top: 8, bottom: 22 };
const PLOT_WIDTH = FIGURE_WIDTH - MARGIN.left;
const PLOT_HEIGHT = FIGURE_HEIGHT - MARGIN.top - MARGIN.bottom;
const BASELINE = FIGURE_HEIGHT - MARGIN.bottom;

const MAX_BAR_WIDTH = 36;
const BAR_GAP = 2;
const LINE_INSET = 4;
/** Lines that agree would hide each other, so each is drawn this much below the one before. */
const LINE_SHIFT = 1.5;
const FAULT_COLOURS: Record<string, string> = { rejected: "#999", failed: "#222" };

const DAY_CHARS = "2025-01-31".length;
const MINUTE_CHARS = "2025-01-31T12:00".length;

interface LegendEntry {
  name: string;
  colour: string;
}

type RunBar = SpiderHealth["runs"][number];

const yOf = (share: number) => (MARGIN.top + PLOT_HEIGHT * (1 - share)).toFixed(1);

/** Shares run upwards, and time runs from `firstTime` to this check. */
function axes(firstTime: string): string {
  const shareLabelsX = MARGIN.left - 4;
  const timeLabelsY = FIGURE_HEIGHT - 6;
  return [
    `<path d="M${MARGIN.left} ${MARGIN.top}V${BASELINE}H${FIGURE_WIDTH}" fill="none" stroke="#bbb"/>`,
    '<g text-anchor="end">',
    `<text x="${shareLabelsX}" y="${MARGIN.top + 4}">100%</text>`,
    `<text x="${shareLabelsX}" y="${BASELINE}">0</text>`,
    `<text x="${FIGURE_WIDTH}" y="${timeLabelsY}">this check</text>`,
    "</g>",
    `<text x="${MARGIN.left}" y="${timeLabelsY}">${escapeHtml(firstTime.slice(0, DAY_CHARS))}</text>`,
  ].join("");
}

function figure(title: string, shapes: string[], firstTime: string, legend: LegendEntry[]): string {
  const keys = legend.map(
    ({ name, colour }) => `<span class="key"><i style="background:${colour}"></i>${escapeHtml(name)}</span>`,
  );
  const svg = `<svg role="img" aria-label="${title}" width="${FIGURE_WIDTH}" height="${FIGURE_HEIGHT}">${axes(firstTime)}${shapes.join("")}</svg>`;
  return `<figure><figcaption>${title}</figcaption>${svg}${keys.join(" ")}</figure>`;
}

/** A rectangle for each entry of the legend that the run has, from the bottom up. */
function stackedBar({ started_at, counts }: RunBar, x: number, width: number, legend: LegendEntry[]): string[] {
  const total = sum(Object.values(counts));
  const rectangles: string[] = [];
  let stacked = 0;
  for (const { name, colour } of legend) {
    const count = counts[name] ?? 0;
    if (count === 0) continue;
    stacked += count;
    const height = (PLOT_HEIGHT * count) / total;
    const label = escapeHtml(`${started_at.slice(0, MINUTE_CHARS)}: ${count} ${name}`);
    rectangles.push(
      `<rect x="${x.toFixed(1)}" y="${yOf(stacked / total)}" width="${width.toFixed(1)}" height="${height.toFixed(1)}" fill="${colour}"><title>${label}</title></rect>`,
    );
  }
  return rectangles;
}

export function runsPlot({ runs, sample }: SpiderHealth): string {
  const bars: RunBar[] = [
    ...runs.filter(({ counts }) => Object.keys(counts).length > 0),
    { started_at: "this check", counts: sample.counts },
  ];
  const faultsLast = (a: string, b: string) => Number(a in FAULT_COLOURS) - Number(b in FAULT_COLOURS);
  const names = [...new Set(bars.flatMap(({ counts }) => Object.keys(counts)))].sort(faultsLast);
  const legend = names.map((name, index) => ({ name, colour: FAULT_COLOURS[name] ?? colourOf(index) }));
  const width = Math.min(MAX_BAR_WIDTH, PLOT_WIDTH / bars.length - BAR_GAP);
  const shapes = bars.flatMap((bar, index) => {
    // A lone bar is this check's, which belongs at the right end.
    const position = bars.length === 1 ? 1 : index / (bars.length - 1);
    const x = MARGIN.left + BAR_GAP + position * (PLOT_WIDTH - BAR_GAP - width);
    return stackedBar(bar, x, width, legend);
  });
  return figure("Each run's pages, by source", shapes, runs[0]?.started_at ?? "", legend);
}

export function fieldsPlot({ periods, sample, history }: SpiderHealth): string {
  const times = sample.items > 0 ? [...periods, sample] : periods;
  const xOf = (index: number) =>
    (MARGIN.left + LINE_INSET + (index / Math.max(1, periods.length)) * (PLOT_WIDTH - 2 * LINE_INSET)).toFixed(1);
  const legend = Object.keys(history.filled).map((name, index) => ({ name, colour: colourOf(index) }));
  const shapes = legend.map(({ name, colour }, line) => {
    const shift = (line - legend.length / 2) * LINE_SHIFT;
    const points = times.map(({ filled }, index) => `${xOf(index)},${Number(yOf(filled[name] ?? 0)) + shift}`);
    return `<polyline points="${points.join(" ")}" fill="none" stroke="${colour}" stroke-width="1.5"/>`;
  });
  return figure("Items with each field", shapes, periods[0]?.until ?? "", legend);
}
