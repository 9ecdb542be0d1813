import { Link } from "@tanstack/react-router";
import { History } from "lucide-react";
import { useList } from "../../api/hooks.ts";
import type { ListedRun } from "../../api/routes.d.ts";
import { Badge } from "../../design/badge.tsx";
import { DocumentTitle, Row, Section } from "../../design/layout.tsx";
import { Empty, Loaded, ShowMore } from "../../design/states.tsx";
import { NumberCell, NumberHeader, Table } from "../../design/table.tsx";
import { formatDuration, formatMoment } from "../../text/format.ts";
import { OUTCOME_WORDS } from "../outcomes.ts";
import { useSpiderKey } from "../use-spider.ts";
import { useLivePace } from "../use-standing.ts";
import { BarPlot, type Series } from "./bar-plot.tsx";
import { endingOf } from "./ending.ts";
import { LastCrawl } from "./last-crawl.tsx";
import styles from "./runs-tab.module.css";

const CHANGES: Series[] = [
  { name: "New", tone: "good", countOf: ({ changes }) => changes.new },
  { name: "Changed", tone: "info", countOf: ({ changes }) => changes.changed },
  { name: "Removed", tone: "neutral", countOf: ({ changes }) => changes.removed },
];
const PAGES: Series[] = (["stored", "followed", "rejected", "failed"] as const).map((outcome) => ({
  ...OUTCOME_WORDS[outcome],
  countOf: ({ outcomes }) => outcomes[outcome] ?? 0,
}));

function RunRow({ run }: { run: ListedRun }) {
  const { spider } = useSpiderKey();
  const { tone, name, cause } = endingOf(run);
  return (
    <tr>
      <th scope="row" className={styles.started}>
        {formatMoment(run.started_at)}
      </th>
      <td>
        <Badge tone={tone}>{name}</Badge> <small className={styles.detail}>{cause}</small>
      </td>
      <td className={styles.detail}>
        {run.finished_at && formatDuration(Date.parse(run.finished_at) - Date.parse(run.started_at))}
      </td>
      <td className={styles.detail}>
        <Link to="/spiders/$spider/versions" params={{ spider }} search={{ version: `${run.version}` }}>
          Version {run.version}
        </Link>
      </td>
      <NumberCell value={run.items} />
      {CHANGES.map((series) => (
        <NumberCell key={series.name} value={series.countOf(run)} className={styles.detail} />
      ))}
      <NumberCell value={run.lost?.count ?? 0} className={styles.detail} />
    </tr>
  );
}

function Runs({ runs }: { runs: ListedRun[] }) {
  if (runs.length === 0)
    return (
      <Empty icon={History} title="No runs yet">
        Each crawl is recorded here. Press “Crawl now”, or give the spider a schedule in its settings.
      </Empty>
    );
  return (
    <Section title="Runs" about="A crawl that takes up a stopped one adds to the same run.">
      <Row gap={3} className={styles.plots}>
        <BarPlot title="Items" runs={runs} series={CHANGES} />
        <BarPlot title="Pages fetched" runs={runs} series={PAGES} />
      </Row>
      <Table label="Each run">
        <thead>
          <tr>
            <th>Started</th>
            <th>State</th>
            <th className={styles.detail}>Took</th>
            <th className={styles.detail}>Spider</th>
            <NumberHeader>Items</NumberHeader>
            {CHANGES.map(({ name }) => (
              <NumberHeader key={name} className={styles.detail}>
                {name}
              </NumberHeader>
            ))}
            <NumberHeader className={styles.detail}>Pages lost</NumberHeader>
          </tr>
        </thead>
        <tbody>
          {runs.map((run) => (
            <RunRow key={run.id} run={run} />
          ))}
        </tbody>
      </Table>
    </Section>
  );
}

export function RunsTab() {
  const key = useSpiderKey();
  const list = useList("GET /spiders/{spider}/runs", key, { everyMs: useLivePace() });
  return (
    <>
      <DocumentTitle>{`Runs of ${key.spider}`}</DocumentTitle>
      <LastCrawl lastRun={list.data?.[0]} />
      <Loaded query={list}>{(runs) => <Runs runs={runs} />}</Loaded>
      <ShowMore list={list} />
    </>
  );
}
