// The first view: every spider, with those that need attention on top.
import { getRouteApi } from "@tanstack/react-router";
import { SearchX } from "lucide-react";
import type { OutputOf } from "../api/client.ts";
import { useRead } from "../api/hooks.ts";
import type { SpiderOverview } from "../api/routes.d.ts";
import { Button, ButtonLink } from "../design/button.tsx";
import { Choice, SearchBox } from "../design/fields.tsx";
import { DocumentTitle, Page, PageHeading, Row, Section } from "../design/layout.tsx";
import { Empty, Loaded } from "../design/states.tsx";
import { oneOf, useProject } from "../shell/address.ts";
import { counted, formatNumber } from "../text/format.ts";
import { needsAttention } from "./health.tsx";
import styles from "./overview.module.css";
import { SpiderTable } from "./spider-table.tsx";
import { Welcome } from "./welcome.tsx";

const route = getRouteApi("/");

type Overview = OutputOf<"GET /overview">;

const FILTERS = {
  all: "All",
  attention: "Needs attention",
  busy: "Running",
  unchecked: "Not checked",
  healthy: "Healthy",
  inactive: "Inactive",
} as const;
type Filter = keyof typeof FILTERS;
const FILTER_NAMES = Object.keys(FILTERS) as Filter[];

const FIRST_ROWS = 50;
const MAX_ROWS = 1000;
const MAX_NAME_CHARS = 255;
const READ_EVERY_MS = { busy: 2000, idle: 5000 };

/** The view's filters, as its address has them. */
function useFilters() {
  const { q, show, rows } = route.useSearch();
  return {
    name: q?.trim().slice(0, MAX_NAME_CHARS) || undefined,
    show: oneOf(FILTER_NAMES, show) ?? "all",
    limit: Math.min(Math.max(Math.trunc(Number(rows)) || 0, FIRST_ROWS), MAX_ROWS),
  };
}

function Toolbar({ counts }: Pick<Overview, "counts">) {
  const navigate = route.useNavigate();
  const { q } = route.useSearch();
  const { show } = useFilters();
  const options = FILTER_NAMES.filter((value) => value === "all" || value === show || counts[value] > 0).map(
    (value) => ({
      value,
      label: (
        <>
          {FILTERS[value]} <span className={styles.count}>{formatNumber(counts[value])}</span>
        </>
      ),
    }),
  );
  return (
    <Row gap={3}>
      <SearchBox
        label="Find a spider"
        value={q}
        onChange={(text) => navigate({ search: (old) => ({ ...old, q: text, rows: undefined }), replace: true })}
      />
      <Choice
        label="Show"
        value={show}
        options={options}
        onChange={(value) => navigate({ search: { q, show: value === "all" ? undefined : value } })}
      />
    </Row>
  );
}

function Groups({ spiders }: { spiders: SpiderOverview[] }) {
  const isUrgent = ({ active, health }: SpiderOverview) => active && needsAttention(health);
  const urgent = spiders.filter(isUrgent);
  const others = spiders.filter((spider) => !isUrgent(spider));
  if (urgent.length === 0) return <SpiderTable label="Spiders" spiders={others} />;
  return (
    <>
      <Section title="Needs attention">
        <SpiderTable label="Spiders that need attention" spiders={urgent} />
      </Section>
      {others.length > 0 && (
        <Section title="The others">
          <SpiderTable label="Spiders" spiders={others} />
        </Section>
      )}
    </>
  );
}

/** The number of rows is in the address, and each reading is one request however many there are. */
function MoreRows({ shown, total, isLoading }: { shown: number; total: number; isLoading: boolean }) {
  const navigate = route.useNavigate();
  const rows = String(Math.min(2 * shown, MAX_ROWS));
  const showMore = () => navigate({ search: (old) => ({ ...old, rows }), replace: true, resetScroll: false });
  return (
    <Row gap={3} className={styles.more}>
      <small>
        The first {formatNumber(shown)} of {counted(total, "spider")}. Search or filter to find the others.
      </small>
      {shown < MAX_ROWS && (
        <Button isBusy={isLoading} onClick={showMore}>
          Show more
        </Button>
      )}
    </Row>
  );
}

export function OverviewView() {
  const filters = useFilters();
  const query = useRead(
    "GET /overview",
    { project: useProject(), ...filters },
    { keepsLast: true, everyMs: (latest) => (latest?.counts.busy ? READ_EVERY_MS.busy : READ_EVERY_MS.idle) },
  );
  const hasNoSpider = query.data?.counts.all === 0 && filters.name === undefined && !query.isPlaceholderData;
  if (hasNoSpider) return <Welcome />;
  return (
    <Page>
      <DocumentTitle>Spiders</DocumentTitle>
      <PageHeading title="Spiders" />
      <Loaded query={query}>
        {({ data, counts, next_cursor }) => (
          <>
            <Toolbar counts={counts} />
            {data.length > 0 ? (
              <Groups spiders={data} />
            ) : (
              <Empty
                icon={SearchX}
                title="No spider matches"
                actions={<ButtonLink to="/">Show all spiders</ButtonLink>}
              >
                The search looks for any part of a spider's name, among those that the filter shows.
              </Empty>
            )}
            {next_cursor && (
              <MoreRows shown={data.length} total={counts[filters.show]} isLoading={query.isPlaceholderData} />
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
