// One item: its text, its details, its history, and its page beside it.
import { getRouteApi, Link } from "@tanstack/react-router";
import { MousePointerClick } from "lucide-react";
import { useRead } from "../../api/hooks.ts";
import type { Item } from "../../api/routes.d.ts";
import { MarkedPage } from "../../copy/marked-page.tsx";
import { useCopy } from "../../copy/use-copy.ts";
import { ButtonLink } from "../../design/button.tsx";
import { DocumentTitle, Page, Section, Stack } from "../../design/layout.tsx";
import { Notice } from "../../design/notice.tsx";
import { OutsideLink } from "../../design/outside-link.tsx";
import { Loaded } from "../../design/states.tsx";
import { Tab, Tabs } from "../../design/tabs.tsx";
import { oneOf } from "../../shell/address.ts";
import { useSpiderKey } from "../../spider/use-spider.ts";
import { formatDay, formatMoment } from "../../text/format.ts";
import { directionOf, languageTag } from "../direction.ts";
import { hasOwnFields, titleOf } from "../fields.ts";
import { openOriginal, useKeys } from "../keys.tsx";
import { TABLE_FIELDS } from "../list/entry-table.tsx";
import { ItemBar } from "./item-bar.tsx";
import { ItemContent } from "./item-content.tsx";
import { ItemDetails } from "./item-details.tsx";
import { ItemHistory } from "./item-history.tsx";
import styles from "./item-view.module.css";

const route = getRouteApi("/spiders/$spider/items/$id");
const VIEWS = ["page", "history", "details"] as const;
type View = (typeof VIEWS)[number] | undefined;

interface ShownProps {
  item: Item;
  spider: string;
  view: View;
}

function ItemHeading({ item, spider }: ShownProps) {
  const title = titleOf(item);
  return (
    <Stack gap={2} dir={directionOf(title)}>
      <h1 className={styles.title} lang={languageTag(item.metadata?.language)}>
        {title}
      </h1>
      <p className={styles.byline}>
        <Link to="/spiders/$spider" params={{ spider }} activeOptions={{ exact: true }}>
          {spider}
        </Link>
        {item.author && <bdi>{item.author}</bdi>}
        {item.published_date && <bdi>{formatDay(item.published_date)}</bdi>}
        <OutsideLink url={item.url} />
      </p>
    </Stack>
  );
}

function ViewTab({ view, children }: { view: View; children: string }) {
  return (
    <Tab
      from="/spiders/$spider/items/$id"
      to="."
      search={{ view }}
      state={({ origin }) => ({ origin })}
      activeOptions={{ explicitUndefined: true }}
      replace
    >
      {children}
    </Tab>
  );
}

function Warnings({ item, spider, view }: ShownProps) {
  const { removed_at, moved_to, warnings = [] } = item;
  const seePage = view !== "page" && (
    <ButtonLink
      from="/spiders/$spider/items/$id"
      to="."
      search={{ view: "page" }}
      state={({ origin }) => ({ origin })}
      replace
    >
      See it on the page
    </ButtonLink>
  );
  return (
    <>
      {removed_at && (
        <Notice title={moved_to ? "It has moved" : "It has been removed from the site"}>
          A crawl noticed that on {formatMoment(removed_at)}. This is the last version that was stored.{" "}
          {moved_to && (
            <>
              Its address now leads to <OutsideLink url={moved_to} />.
            </>
          )}
        </Notice>
      )}
      {warnings.length > 0 && (
        <Notice tone="warning" title="May be incomplete" actions={seePage}>
          {warnings.join(" ")}
        </Notice>
      )}
      {item.duplicate_of && (
        <Notice>
          Its text is nearly that of{" "}
          <Link to="/spiders/$spider/items/$id" params={{ spider, id: `${item.duplicate_of}` }}>
            an earlier item
          </Link>
          .
        </Notice>
      )}
    </>
  );
}

function BesidePage({ item, spider }: ShownProps) {
  // This is the copy that `MarkedPage` shows. A row's page is its listing, whatever its own address.
  const url = useCopy({ spider, item: item.id, marks: true }).data?.url ?? item.url;
  return (
    <div className={styles.beside}>
      <div className={styles.pageSide}>
        <MarkedPage spider={spider} item={item.id} />
      </div>
      <Section
        title="What was stored"
        actions={
          <ButtonLink to="/spiders/$spider/pick" params={{ spider }} search={{ url }} icon={MousePointerClick}>
            Pick on this page
          </ButtonLink>
        }
      >
        <ItemContent item={item} isCompact />
      </Section>
    </div>
  );
}

function ShownItem(props: ShownProps) {
  const { item, view } = props;
  useKeys({ v: () => openOriginal(item.url) });
  return (
    <article className={styles.article}>
      <ItemHeading {...props} />
      <Tabs label="Views of the item">
        <ViewTab view={undefined}>{hasOwnFields(item) ? "Fields" : "Text"}</ViewTab>
        <ViewTab view="page">Beside its page</ViewTab>
        <ViewTab view="history">History</ViewTab>
        <ViewTab view="details">Details</ViewTab>
      </Tabs>
      <Warnings {...props} />
      {view === undefined && <ItemContent item={item} />}
      {view === "page" && <BesidePage {...props} />}
      {view === "history" && <ItemHistory id={item.id} />}
      {view === "details" && <ItemDetails item={item} />}
    </article>
  );
}

export function ItemView() {
  const key = useSpiderKey();
  const id = Number(route.useParams().id);
  const view = oneOf(VIEWS, route.useSearch().view);
  const fields = [...TABLE_FIELDS, "markdown", "source", "extracted_at"] as const;
  const query = useRead("GET /spiders/{spider}/items/{id}", { ...key, id, fields: [...fields] });
  return (
    <Page width={view === "page" ? "wide" : "narrow"}>
      <DocumentTitle>{query.data ? titleOf(query.data) : key.spider}</DocumentTitle>
      <ItemBar spider={key.spider} id={id} />
      <Loaded query={query}>{(item) => <ShownItem key={id} item={item} spider={key.spider} view={view} />}</Loaded>
    </Page>
  );
}
