// A spider's first tab: its items, as they arrive.
import { getRouteApi, Link } from "@tanstack/react-router";
import { Inbox } from "lucide-react";
import { useMemo } from "react";
import { useRead } from "../api/hooks.ts";
import type { Item } from "../api/routes.d.ts";
import { Choice, SearchBox } from "../design/fields.tsx";
import { DocumentTitle, Row, Stack } from "../design/layout.tsx";
import { Empty, Loaded } from "../design/states.tsx";
import { oneOf } from "../shell/address.ts";
import { LimitNotice } from "../spider/limit-notice.tsx";
import { useSpider, useSpiderKey } from "../spider/use-spider.ts";
import { hasOwnFields, recordOf } from "./fields.ts";
import { KeysButton, leaveBox } from "./keys.tsx";
import { ENTRY_FIELDS, EntryList } from "./list/entry-list.tsx";
import { EntryTable, TABLE_FIELDS } from "./list/entry-table.tsx";
import type { ListSource } from "./list/pages.ts";
import { WATCH_ITEMS_MS } from "./list/use-arrivals.ts";
import { NoMatches } from "./no-matches.tsx";

const route = getRouteApi("/spiders/$spider/");
const LOOKS = ["list", "table"] as const;
type Look = (typeof LOOKS)[number];

const SAMPLE_ITEMS = 10;
/** A callback's item with a title and this much text is an article by another name. */
const MIN_ARTICLE_CHARS = 500;

function isTabular(item: Item): boolean {
  if (hasOwnFields(item)) return !item.title || (item.content?.length ?? 0) < MIN_ARTICLE_CHARS;
  const type = recordOf(item)?.type;
  return type !== undefined && type !== "thread";
}

const lookFor = (sample: Item[]): Look => (sample.filter(isTabular).length > sample.length / 2 ? "table" : "list");

function NoItems() {
  const { spider } = useSpiderKey();
  const hasRun = Boolean(useSpider().data?.last_run);
  return (
    <Empty icon={Inbox} title="No items yet">
      Items appear here as a crawl finds them.{" "}
      {hasRun && (
        <Link to="/spiders/$spider/urls" params={{ spider }}>
          See what came of each URL.
        </Link>
      )}
    </Empty>
  );
}

function Items({ usualLook }: { usualLook: Look }) {
  const key = useSpiderKey();
  const search = route.useSearch();
  const navigate = route.useNavigate();
  const change = (values: typeof search) =>
    navigate({ search: (old) => ({ ...old, ...values }), replace: true, resetScroll: false });
  const look = oneOf(LOOKS, search.as) ?? usualLook;
  const order = oneOf(["oldest"], search.order) ?? "newest";
  const query = search.q?.trim();
  const fields = [...(look === "table" ? TABLE_FIELDS : ENTRY_FIELDS)];
  const source: ListSource = query
    ? { route: "GET /search", input: { ...key, query, fields } }
    : { route: "GET /spiders/{spider}/items", input: { ...key, order, fields } };
  const chosen = useMemo(() => search.columns?.split(",").map(decodeName), [search.columns]);
  const choose = (names: string[]) => change({ columns: names.map(encodeName).join(",") });
  const empty = query ? <NoMatches /> : <NoItems />;
  return (
    <Stack>
      <LimitNotice />
      <Row>
        <SearchBox label="Search these items" value={search.q} onChange={(q) => change({ q })} onKeyDown={leaveBox} />
        <select
          aria-label="Order"
          value={query ? "best" : order}
          disabled={Boolean(query)}
          onChange={(event) => change({ order: oneOf(["oldest"], event.target.value) })}
        >
          {query && <option value="best">Best first</option>}
          {/* A first crawl meets a site's latest articles and rows first, so "newest" would mislead. */}
          <option value="newest">Last found first</option>
          <option value="oldest">In the order found</option>
        </select>
        <Choice
          label="Show as"
          value={look}
          options={[
            { value: "list", label: "List" },
            { value: "table", label: "Table" },
          ]}
          onChange={(as) => change({ as })}
        />
        <KeysButton />
      </Row>
      {look === "table" ? (
        <EntryTable source={source} empty={empty} chosen={chosen} onChoose={choose} />
      ) : (
        <EntryList label="Items" source={source} empty={empty} />
      )}
    </Stack>
  );
}

/** Commas part the names in the address, and a name may have one too. */
const encodeName = (name: string) => name.replaceAll(",", "%2C");
const decodeName = (name: string) => name.replaceAll("%2C", ",");

export function ItemsTab() {
  const key = useSpiderKey();
  // The oldest items decide, so that a list does not turn into a table while it is read.
  const sample = useRead(
    "GET /spiders/{spider}/items",
    { ...key, order: "oldest", limit: SAMPLE_ITEMS, fields: ["title", "content", "metadata"] },
    { everyMs: (latest) => latest?.data.length === 0 && WATCH_ITEMS_MS },
  );
  return (
    <>
      <DocumentTitle>{key.spider}</DocumentTitle>
      <Loaded query={sample}>{({ data }) => <Items usualLook={lookFor(data)} />}</Loaded>
    </>
  );
}
