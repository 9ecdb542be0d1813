import { getRouteApi } from "@tanstack/react-router";
import { History } from "lucide-react";
import { Choice } from "../design/fields.tsx";
import { DocumentTitle, Page, PageHeading, Row, Stack } from "../design/layout.tsx";
import { Empty } from "../design/states.tsx";
import { oneOf, useProject } from "../shell/address.ts";
import { wordsOf } from "../text/format.ts";
import { KeysButton } from "./keys.tsx";
import { ENTRY_FIELDS, EntryList } from "./list/entry-list.tsx";
import { SpiderSelect } from "./spider-select.tsx";

const route = getRouteApi("/changes");
const KINDS = ["new", "changed", "removed"] as const;

function NoChanges({ kind }: { kind: (typeof KINDS)[number] | undefined }) {
  if (kind === "changed" || kind === "removed") {
    return (
      <Empty icon={History} title={`No item has been ${kind}`}>
        A crawl notices that when it fetches a stored page again. Set <code>REVISIT_AFTER</code> in a spider's editor to
        have it do so.
      </Empty>
    );
  }
  return (
    <Empty icon={History} title="No changes yet">
      Each item that a crawl finds new, changed or removed appears here.
    </Empty>
  );
}

export function ChangesView() {
  const search = route.useSearch();
  const navigate = route.useNavigate();
  const change = (values: typeof search) => navigate({ search: (old) => ({ ...old, ...values }) });
  const kind = oneOf(KINDS, search.kind);
  const input = { spider: search.spider, project: useProject(), change: kind, fields: [...ENTRY_FIELDS] };
  return (
    <Page>
      <DocumentTitle>Changes</DocumentTitle>
      <PageHeading title="Changes" about="What the crawls found, newest first." actions={<KeysButton />} />
      <Stack>
        <Row>
          <Choice
            label="Kind of change"
            value={kind}
            options={[{ value: undefined, label: "All" }, ...KINDS.map((value) => ({ value, label: wordsOf(value) }))]}
            onChange={(chosen) => change({ kind: chosen })}
          />
          <SpiderSelect value={search.spider} onChange={(spider) => change({ spider })} />
        </Row>
        <EntryList label="Changes" source={{ route: "GET /history", input }} empty={<NoChanges kind={kind} />} />
      </Stack>
    </Page>
  );
}
