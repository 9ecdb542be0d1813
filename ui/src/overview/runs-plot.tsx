// The items of a spider's latest crawls, as a row of small bars with the newest on the right.
import type { SpiderOverview } from "../api/routes.d.ts";
import { counted, formatNumber } from "../text/format.ts";
import styles from "./runs-plot.module.css";

type Run = SpiderOverview["recent_runs"][number];

const SLOTS = 20;
const SLOT_WIDTH = 6;
const BAR_WIDTH = 4;
const HEIGHT = 24;
/** A crawl without items still shows that it took place. */
const MIN_BAR_HEIGHT = 2;
const LOOKS = ["whole", "partial", "failed", "running"] as const;

function lookOf({ state, lost }: Run): (typeof LOOKS)[number] {
  if (state === "failed" || state === "running") return state;
  return lost > 0 || state === "interrupted" ? "partial" : "whole";
}

function describe(runs: Run[]): string {
  const countOf = (look: string) => runs.filter((run) => lookOf(run) === look).length;
  const items = runs.map((run) => formatNumber(run.items)).join(", ");
  return [
    `Items of the last ${counted(runs.length, "crawl")}, oldest first: ${items}.`,
    countOf("partial") > 0 && `${countOf("partial")} lost pages or did not finish.`,
    countOf("failed") > 0 && `${countOf("failed")} failed.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function RunsPlot({ runs }: { runs: Run[] }) {
  const shown = runs.slice(-SLOTS);
  const most = Math.max(1, ...shown.map(({ items }) => items));
  const unused = SLOTS - shown.length;
  const barAt = (slot: number, height: number) => `M${slot * SLOT_WIDTH} ${HEIGHT}v${-height}h${BAR_WIDTH}v${height}z`;
  const bars = shown.map((run, index) => ({
    look: lookOf(run),
    path: barAt(unused + index, Math.max(MIN_BAR_HEIGHT, Math.round((run.items / most) * HEIGHT))),
  }));
  return (
    <svg className={styles.plot} role="img" width={SLOTS * SLOT_WIDTH} height={HEIGHT}>
      <title>{describe(shown)}</title>
      <path className={styles.unused} d={Array.from({ length: unused }, (_, slot) => barAt(slot, 1)).join("")} />
      {LOOKS.map((look) => (
        <path key={look} className={styles[look]} d={bars.map((bar) => (bar.look === look ? bar.path : "")).join("")} />
      ))}
    </svg>
  );
}
