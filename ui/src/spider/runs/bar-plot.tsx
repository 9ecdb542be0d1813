// Stacked bars, one for each run, with the newest on the right.
import type { ListedRun } from "../../api/routes.d.ts";
import { Card } from "../../design/layout.tsx";
import { type Tone, toneClass } from "../../design/tone.ts";
import { formatDay, formatMoment, formatNumber } from "../../text/format.ts";
import styles from "./bar-plot.module.css";

export interface Series {
  name: string;
  tone: Tone;
  countOf(run: ListedRun): number;
}

const PLOTTED_RUNS = 30;
/** A few runs still get narrow bars. */
const MIN_SLOTS = 12;
const BAR_SHARE = 0.7;

/** `runs` are newest first. The table under the plots has the same numbers. */
export function BarPlot({ title, runs, series }: { title: string; runs: ListedRun[]; series: Series[] }) {
  const shown = runs.slice(0, PLOTTED_RUNS).toReversed();
  const totalOf = (run: ListedRun, upTo = series.length) =>
    series.slice(0, upTo).reduce((sum, one) => sum + one.countOf(run), 0);
  const most = Math.max(1, ...shown.map((run) => totalOf(run)));
  const slots = Math.max(MIN_SLOTS, shown.length);
  const describe = (run: ListedRun) => series.map((one) => `${one.name} ${formatNumber(one.countOf(run))}`).join(", ");
  return (
    <Card className={styles.plot}>
      <h3>{title}</h3>
      <ul className={styles.legend}>
        {series.map(({ name, tone }) => (
          <li key={name} className={toneClass(tone)}>
            {name}
          </li>
        ))}
      </ul>
      <small className={styles.top}>{formatNumber(most)}</small>
      <svg role="img" aria-label={`${title}, by run`} viewBox={`0 0 ${slots} ${most}`} preserveAspectRatio="none">
        {shown.map((run, index) => (
          <g key={run.id}>
            <title>{`${formatMoment(run.started_at)}: ${describe(run)}`}</title>
            {series.map((one, layer) => (
              <rect
                key={one.name}
                className={toneClass(one.tone)}
                x={slots - shown.length + index + (1 - BAR_SHARE) / 2}
                y={most - totalOf(run, layer + 1)}
                width={BAR_SHARE}
                height={one.countOf(run)}
              />
            ))}
          </g>
        ))}
      </svg>
      <small className={styles.span}>Since {formatDay(shown[0]?.started_at ?? "")}</small>
    </Card>
  );
}
