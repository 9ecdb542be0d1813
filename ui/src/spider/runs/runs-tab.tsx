import { Link } from "@tanstack/react-router";
import { History } from "lucide-react";
import { useList } from "../../api/hooks.ts";
import type { Run } from "../../api/routes.d.ts";
import { Badge } from "../../design/badge.tsx";
import { DocumentTitle, Row, Section } from "../../design/layout.tsx";
import { Empty, Loaded, ShowMore } from "../../design/states.tsx";
import { NumberCell, NumberHeader, Table } from "../../design/table.tsx";
import type { Tone } from "../../design/tone.ts";
import { formatDuration, formatMoment } from "../../text/format.ts";
import { OUTCOME_WORDS } from "../outcomes.ts";
import { useSpiderKey } from "../use-spider.ts";
import { useLivePace } from "../use-standing.ts";
import { BarPlot, type Series } from "./bar-plot.tsx";
import { LastCrawl } from "./last-crawl.tsx";
import styles from "./runs-tab.module.css";

const ITEMS: Series[] = [{ name: "Items", tone: "good", countOf: ({ items }) => items }];
const PAGES: Series[] = (["stored", "followed", "rejected", "failed"] as const).map((outcome) => ({
  ...OUTCOME_WORDS[outcome],
  countOf: ({ outcomes }) => outcomes[outcome] ?? 0,
}));

const STOPS: Record<string, { tone: Tone; name: string }> = {
  item_limit: { tone: "neutral", name: "Reached its item limit" },
  page_limit: { tone: "warning", name: "Reached its page limit" },
  timeout: { tone: "warning", name: "Ran out of time" },
  host_down: { tone: "warning", name: "Site was down" },
  killed: { tone: "warning", name: "Cut off" },
};
const STATES: Record<Run["state"], { tone: Tone; name: string }> = {
  running: { tone: "info", name: "Running" },
  finished: { tone: "good", name: "Finished" },
  stopped: { tone: "warning", name: "Stopped" },
  interrupted: { tone: "neutral", name: "Stopped" },
  failed: { tone: "bad", name: "Failed" },
};

function RunBadge({ run }: { run: Run }) {
  const { failed = 0, rejected = 0 } = run.outcomes;
  if (run.state === "finished" && failed + rejected > 0) return <Badge tone="warning">Finished with gaps</Badge>;
  const { tone, name } = STOPS[run.stop_reason ?? ""] ?? STATES[run.state];
  return <Badge tone={tone}>{name}</Badge>;
}

function RunRow({ run }: { run: Run }) {
  const { spider } = useSpiderKey();
  return (
    <tr>
      <th scope="row" className={styles.started}>
        {formatMoment(run.started_at)}
      </th>
      <td>
        <RunBadge run={run} />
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
      {PAGES.map(({ name, countOf }) => (
        <NumberCell key={name} value={countOf(run)} className={styles.detail} />
      ))}
    </tr>
  );
}

function Runs({ runs }: { runs: Run[] }) {
  if (runs.length === 0)
    return (
      <Empty icon={History} title="No runs yet">
        Each crawl is recorded here. Press “Crawl now”, or give the spider a schedule in its settings.
      </Empty>
    );
  return (
    <Section title="Runs" about="A crawl that takes up a stopped one adds to the same run.">
      <Row gap={3} className={styles.plots}>
        <BarPlot title="Items" runs={runs} series={ITEMS} />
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
            {PAGES.map(({ name }) => (
              <NumberHeader key={name} className={styles.detail}>
                {name}
              </NumberHeader>
            ))}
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
