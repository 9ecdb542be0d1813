import { getRouteApi } from "@tanstack/react-router";
import { Inbox } from "lucide-react";
import { ButtonLink } from "../design/button.tsx";
import { Checkbox, SearchBox } from "../design/fields.tsx";
import { DocumentTitle, Page, PageHeading, Row, Section, Stack } from "../design/layout.tsx";
import { Empty } from "../design/states.tsx";
import { useProject } from "../shell/address.ts";
import { KeysButton, leaveBox } from "./keys.tsx";
import { ENTRY_FIELDS, EntryList } from "./list/entry-list.tsx";
import { NoMatches } from "./no-matches.tsx";
import styles from "./search-view.module.css";
import { SpiderSelect } from "./spider-select.tsx";

const route = getRouteApi("/search");
const TIPS = [
  ['"ferry strike"', "a phrase"],
  ["ferry OR bridge", "either"],
  ["ferry -strike", "without a word"],
  ["harb*", "a word's start"],
];

function Tips() {
  return (
    <Row gap={4} className={styles.tips}>
      {TIPS.map(([example, finds]) => (
        <small key={example}>
          <code>{example}</code> {finds}
        </small>
      ))}
    </Row>
  );
}

function LatestItems({ spider }: { spider: string | undefined }) {
  const input = { spider, project: useProject(), change: "new" as const, fields: [...ENTRY_FIELDS] };
  const empty = (
    <Empty icon={Inbox} title="Nothing to search yet" actions={<ButtonLink to="/">See the spiders</ButtonLink>}>
      Crawl a spider, and all that it stores can be searched here.
    </Empty>
  );
  return (
    <Section title="Latest items">
      <EntryList label="Latest items" source={{ route: "GET /history", input }} empty={empty} />
    </Section>
  );
}

export function SearchView() {
  const project = useProject();
  const search = route.useSearch();
  const navigate = route.useNavigate();
  const change = (values: typeof search) => navigate({ search: (old) => ({ ...old, ...values }), replace: true });
  const { spider, title, url } = search;
  const query = search.q?.trim();
  const filters = { spider, title, url, skip_removed: search.removed === "no", dedupe: search.duplicates === "no" };
  const noIf = (isHidden: boolean) => (isHidden ? "no" : undefined);
  return (
    <Page>
      <DocumentTitle>{query ? `${query} · Search` : "Search"}</DocumentTitle>
      <PageHeading title="Search" actions={<KeysButton />} />
      <Stack gap={3}>
        <Row>
          <SearchBox
            label="Search all items"
            value={search.q}
            autoFocus={!query}
            onChange={(q) => change({ q })}
            onKeyDown={leaveBox}
          />
          <SpiderSelect value={spider} onChange={(name) => change({ spider: name })} />
        </Row>
        {query ? (
          <Row gap={3}>
            <SearchBox label="Title contains" value={title} onChange={(text) => change({ title: text })} />
            <SearchBox label="Address contains" value={url} onChange={(text) => change({ url: text })} />
            <Checkbox
              checked={filters.skip_removed}
              onChange={({ target }) => change({ removed: noIf(target.checked) })}
            >
              Hide removed
            </Checkbox>
            <Checkbox checked={filters.dedupe} onChange={({ target }) => change({ duplicates: noIf(target.checked) })}>
              Hide duplicates
            </Checkbox>
          </Row>
        ) : (
          <Tips />
        )}
      </Stack>
      {query ? (
        <EntryList
          label="Results"
          source={{ route: "GET /search", input: { query, project, ...filters, fields: [...ENTRY_FIELDS] } }}
          empty={<NoMatches hasFilters={Object.values(filters).some(Boolean)} />}
        />
      ) : (
        <LatestItems spider={spider} />
      )}
    </Page>
  );
}
