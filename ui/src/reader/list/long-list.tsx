// A list of any length. It draws only the rows on the screen, and never moves them when entries arrive.
import { useQuery } from "@tanstack/react-query";
import { useSearch } from "@tanstack/react-router";
import { ArrowUp } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { hasCode } from "../../api/client.ts";
import { Button } from "../../design/button.tsx";
import { Notice } from "../../design/notice.tsx";
import { Failure, Loaded, Loading } from "../../design/states.tsx";
import { formatNumber } from "../../text/format.ts";
import styles from "./long-list.module.css";
import { type Entry, idOf, type ListPage, type ListSource, pageQuery } from "./pages.ts";
import { keepPlace, type Origin, type Place, placeToResume } from "./places.ts";
import { useArrivals } from "./use-arrivals.ts";
import { useRowKeys } from "./use-row-keys.ts";
import { useRows } from "./use-rows.ts";
import { trailFrom, useEntries, useTrail, withFreshFirst } from "./use-trail.ts";

/** The next page is read when the screen comes this close to it. */
const ROWS_READ_AHEAD = 20;

export interface DrawnRow {
  /** Undefined while its page is read. */
  entry: Entry | undefined;
  origin: Origin;
  height: number;
}

export interface DrawnRows {
  rows: DrawnRow[];
  firstEntries: Entry[];
  spaceBefore: number;
  spaceAfter: number;
  /** The `ref` of each row that has an entry. The row also needs `data-index`. */
  measure(row: Element | null): void;
}

interface LongListProps {
  source: ListSource;
  /** A row's usual height in pixels, until it has been measured. */
  usualHeight: number;
  empty: ReactNode;
  children(drawn: DrawnRows): ReactNode;
}

const startsWith = (latest: ListPage, shown: ListPage) =>
  shown.entries.every(({ key }, index) => latest.entries[index]?.key === key);

function newsIn(latest: ListPage, shown: ListPage): string {
  const known = new Set(shown.entries.map(({ key }) => key));
  const count = latest.entries.filter(({ key }) => !known.has(key)).length;
  if (count === 0) return "Show the latest";
  const mayBeMore = count === latest.entries.length && latest.next !== null;
  return `Show ${formatNumber(count)}${mayBeMore ? "+" : ""} new`;
}

interface RowsProps extends LongListProps {
  place: Place;
  /** The first page as it is now. */
  latest: ListPage | undefined;
  readLatest(): Promise<{ data: ListPage | undefined }>;
  startAgain(first: ListPage | undefined): void;
}

function Rows({ place, latest, readLatest, startAgain, usualHeight, empty, children }: RowsProps) {
  const frame = useRef<HTMLDivElement>(null);
  const read = useTrail(place);
  const { trail, setTrail, count } = read;
  const { virtualizer, rows, isInPlace, ...spaces } = useRows({ frame, place, count, usualHeight });
  const to = (rows.at(-1)?.index ?? 0) + ROWS_READ_AHEAD;
  const { entryAt, isLoading, failed } = useEntries(read, rows[0]?.index ?? 0, to);
  useRowKeys({ frame, place, virtualizer, isInPlace, entryAt });

  const [news, setNews] = useState<ListPage>();
  const takeIn = useEffectEvent((page: ListPage) => {
    const mayBeRead = scrollY > 0 || !isInPlace || frame.current?.matches(":hover, :focus-within");
    const movesNothing = startsWith(page, trail.first);
    if (movesNothing) setTrail((shown) => withFreshFirst(shown, page));
    else if (!mayBeRead) setTrail(trailFrom(page));
    setNews(movesNothing || !mayBeRead ? undefined : page);
  });
  useEffect(() => latest && takeIn(latest), [latest]);
  const search = useSearch({ strict: false });
  // Any change of the address makes another visit of it.
  useEffect(() => keepPlace(place), [place, search]);

  const hasLostOrder = hasCode(failed?.error, "items_changed");
  const retry = async () => (hasLostOrder ? startAgain((await readLatest()).data) : failed?.refetch());

  const list = idOf(place.source);
  const drawn = rows.map(({ index, size }) => ({ entry: entryAt(index), origin: { list, index }, height: size }));
  return (
    <>
      {trail.first.isTruncated && (
        <Notice tone="warning" title="Older matches may be missing">
          There are so many that only the newest were ranked. Add a word to find older ones.
        </Notice>
      )}
      <div ref={frame} className={styles.frame}>
        <div className={styles.news} role="status">
          {news && (
            <Button variant="primary" icon={ArrowUp} onClick={() => startAgain(news)}>
              {newsIn(news, trail.first)}
            </Button>
          )}
        </div>
        {count === 0
          ? empty
          : children({
              rows: drawn,
              firstEntries: trail.first.entries,
              measure: virtualizer.measureElement,
              ...spaces,
            })}
        {isLoading && to >= count && <Loading />}
        <div className={styles.failure}>
          <Failure title="A part of the list could not be read" error={failed?.error} retry={retry} />
        </div>
      </div>
    </>
  );
}

function OneList(props: LongListProps) {
  const { source } = props;
  useArrivals(source);
  const { data: latest, error, refetch } = useQuery(pageQuery(source));
  const [place, setPlace] = useState(() => placeToResume(source));
  const [starts, setStarts] = useState(0);
  const topOf = (first: ListPage): Place => ({ source, trail: trailFrom(first), visit: "" });
  if (!place && latest) setPlace(topOf(latest));
  /** The rows are made anew, since their measured heights would pull the window back down. */
  function startAgain(first: ListPage | undefined): void {
    if (!first) return;
    scrollTo(0, 0);
    setPlace(topOf(first));
    setStarts(starts + 1);
  }
  return (
    <Loaded query={{ data: place, error, refetch }}>
      {(known) => (
        <Rows key={starts} {...props} place={known} latest={latest} readLatest={refetch} startAgain={startAgain} />
      )}
    </Loaded>
  );
}

export const LongList = (props: LongListProps) => <OneList key={idOf(props.source)} {...props} />;
