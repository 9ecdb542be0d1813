import { escapeHtml } from "../extract/write/clean-html.ts";

export interface Point {
  x: number;
  y: number;
  /** The result's number, which gives the colour. */
  series: number;
  label: string;
  /** One page rather than a result: small, and named only on hover. */
  isMinor?: boolean;
}

export interface Axis {
  title: string;
  ticks: number[];
  isLogarithmic?: boolean;
}

const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a3d9a", "#555555"];
const BOX = { width: 520, height: 380, left: 56, right: 20, top: 16, bottom: 48 };
const LABEL_HEIGHT = 14;

export const colourOf = (series: number) => COLOURS[series % COLOURS.length] as string;

function scaleOf({ ticks, isLogarithmic }: Axis, from: number, to: number): (value: number) => number {
  const warp = (value: number) => (isLogarithmic ? Math.log(value) : value);
  const low = warp(ticks[0] as number);
  const high = warp(ticks.at(-1) as number);
  return (value) => Math.round((from + ((warp(value) - low) / (high - low)) * (to - from)) * 10) / 10;
}

export function scatterPlot(title: string, points: Point[], horizontal: Axis, vertical: Axis): string {
  const { width, height, left, right, top, bottom } = BOX;
  const x = scaleOf(horizontal, left, width - right);
  const y = scaleOf(vertical, height - bottom, top);
  const grid = [
    ...horizontal.ticks.map(
      (tick) =>
        `<path d="M${x(tick)} ${top}V${height - bottom}"/><text x="${x(tick)}" y="${height - bottom + 16}" text-anchor="middle">${tick}</text>`,
    ),
    ...vertical.ticks.map(
      (tick) =>
        `<path d="M${left} ${y(tick)}H${width - right}"/><text x="${left - 6}" y="${y(tick) + 4}" text-anchor="end">${tick}</text>`,
    ),
  ];
  const dots = points.map(
    (point) =>
      `<circle cx="${x(point.x)}" cy="${y(point.y)}" fill="${colourOf(point.series)}" ${point.isMinor ? 'r="2" opacity=".3"' : 'r="6" stroke="#fff"'}><title>${escapeHtml(point.label)}</title></circle>`,
  );
  let lowest = 0;
  const labels = points
    .filter(({ isMinor }) => !isMinor)
    .sort((a, b) => b.y - a.y)
    .map((point) => {
      // Results often lie close together, so each name goes below the one before.
      lowest = Math.max(y(point.y) + 4, lowest + LABEL_HEIGHT);
      const side = x(point.x) > width / 2 ? -1 : 1;
      const leader = `<line x1="${x(point.x)}" y1="${y(point.y)}" x2="${x(point.x) + side * 9}" y2="${lowest - 4}" stroke="${colourOf(point.series)}"/>`;
      return `${leader}<text class="name" x="${x(point.x) + side * 10}" y="${lowest}" fill="${colourOf(point.series)}" text-anchor="${side < 0 ? "end" : "start"}">${escapeHtml(point.label)}</text>`;
    });
  return `<figure><figcaption>${title}</figcaption><svg viewBox="0 0 ${width} ${height}" role="img" aria-label="${title}">
${grid.join("")}${dots.join("")}${labels.join("")}
<text x="${(left + width - right) / 2}" y="${height - 8}" text-anchor="middle">${horizontal.title}</text>
<text transform="translate(14 ${(top + height - bottom) / 2}) rotate(-90)" text-anchor="middle">${vertical.title}</text>
</svg></figure>`;
}
