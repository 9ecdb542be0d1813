// Articles, search results and changes, one below the other.
import type { ReactNode } from "react";
import { Time } from "../../design/time.tsx";
import { formatDay, shortUrl } from "../../text/format.ts";
import { ChangeBadge, Differences } from "../differences.tsx";
import { directionOf } from "../direction.ts";
import { titleOf } from "../fields.ts";
import styles from "./entry-list.module.css";
import { ItemBadges, ItemLink, Snippet } from "./entry-parts.tsx";
import { type DrawnRow, LongList } from "./long-list.tsx";
import type { Entry, ListSource } from "./pages.ts";

const USUAL_HEIGHT = 92;

/** What an entry needs of its item. */
export const ENTRY_FIELDS = [
  "title",
  "author",
  "published_date",
  "scraped_at",
  "removed_at",
  "moved_to",
  "duplicate_of",
  "excerpt",
  "warnings",
] as const;

function EntryText({ entry: { item, snippet, version } }: { entry: Entry }) {
  if (version?.diff.length) return <Differences diff={version.diff} isBrief />;
  // A match in the title is marked there, and an item without a title has its excerpt for one.
  const text = snippet && !isOfTitle({ item, snippet }) ? snippet : item.title && item.excerpt;
  if (!text) return null;
  return (
    <p className={styles.excerpt} dir={directionOf(text)} data-is-match={text === snippet || undefined}>
      {text === snippet ? <Snippet text={text} /> : text}
    </p>
  );
}

const isOfTitle = ({ item, snippet }: Pick<Entry, "item" | "snippet">) =>
  snippet !== undefined && snippet.replaceAll("**", "") === item.title;

interface EntryRowProps extends Pick<DrawnRow, "origin"> {
  entry: Entry;
  source: ListSource;
}

/** A row does not repeat the spider or the kind of change that its whole list is of. */
function EntryRow({ entry, origin, source: { input } }: EntryRowProps) {
  const namesKind = !("change" in input && input.change);
  const { item, spider, snippet = "", version } = entry;
  const title = titleOf(item);
  const storedAt = version?.at ?? item.scraped_at;
  return (
    <>
      <div className={styles.top}>
        {version && namesKind && <ChangeBadge change={version.change} />}
        <ItemLink entry={entry} origin={origin} className={styles.title}>
          <bdi dir={directionOf(title)}>{isOfTitle(entry) ? <Snippet text={snippet} /> : title}</bdi>
        </ItemLink>
        <ItemBadges item={version ? { ...item, removed_at: null } : item} />
        {storedAt && <Time at={storedAt} />}
      </div>
      <EntryText entry={entry} />
      <p className={styles.facts}>
        {input.spider === undefined && <strong>{spider}</strong>}
        {item.author && (
          <span>
            <bdi>{item.author}</bdi>
          </span>
        )}
        {item.published_date && <span>{formatDay(item.published_date)}</span>}
        <span>
          <bdi>{shortUrl(item.url)}</bdi>
        </span>
      </p>
    </>
  );
}

interface EntryListProps {
  label: string;
  source: ListSource;
  empty: ReactNode;
}

export function EntryList({ label, ...list }: EntryListProps) {
  return (
    <LongList {...list} usualHeight={USUAL_HEIGHT}>
      {({ rows, spaceBefore, spaceAfter, measure }) => (
        <ul className={styles.list} aria-label={label} style={{ paddingTop: spaceBefore, paddingBottom: spaceAfter }}>
          {rows.map(({ entry, origin, height }) =>
            entry ? (
              <li
                key={origin.index}
                ref={measure}
                data-index={origin.index}
                aria-posinset={origin.index + 1}
                aria-setsize={-1}
              >
                <EntryRow entry={entry} origin={origin} source={list.source} />
              </li>
            ) : (
              <li key={`awaited ${origin.index}`} style={{ height }} aria-busy="true" />
            ),
          )}
        </ul>
      )}
    </LongList>
  );
}
