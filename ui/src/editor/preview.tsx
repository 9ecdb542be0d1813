// What a text would make of a few kept pages, beside what is stored.
import { hasCode } from "../api/client.ts";
import { useRead } from "../api/hooks.ts";
import type { ItemValues, PreviewedPage } from "../api/routes.d.ts";
import { Badge } from "../design/badge.tsx";
import { classes } from "../design/classes.ts";
import { Fact, Facts } from "../design/facts.tsx";
import { Row, Stack } from "../design/layout.tsx";
import { OutsideLink } from "../design/outside-link.tsx";
import { Loaded } from "../design/states.tsx";
import type { Tone } from "../design/tone.ts";
import { titleOf } from "../reader/fields.ts";
import { useSpiderKey } from "../spider/use-spider.ts";
import { counted, formatNumber } from "../text/format.ts";
import styles from "./changes.module.css";
import { NoKeptPages } from "./no-kept-pages.tsx";
import { tellsMore, ValueChange } from "./value-change.tsx";

type PreviewedItem = PreviewedPage["items"][number];

const ITEMS_SHOWN = 3;

const FATES: Record<PreviewedItem["change"], { tone: Tone; words: string }> = {
  changed: { tone: "info", words: "changed" },
  gained: { tone: "good", words: "gained" },
  lost: { tone: "bad", words: "lost" },
  needs_fetch: { tone: "warning", words: "cannot be told without a crawl" },
  unchanged: { tone: "neutral", words: "unchanged" },
};

function fieldOf(item: ItemValues | null, name: string): unknown {
  const { metadata, ...own } = item ?? {};
  return ({ ...own, ...metadata } as Record<string, unknown>)[name];
}

function ItemChanges({ item: { change, stored, preview, changed_fields } }: { item: PreviewedItem }) {
  const values = preview ?? stored;
  return (
    <Stack gap={1} className={styles.item}>
      {values && (
        <strong dir="auto" className={styles.title}>
          {titleOf(values)}
        </strong>
      )}
      {change === "changed" && changed_fields.length === 0 && <small>No value differs, but for empty ones.</small>}
      {changed_fields.length > 0 && (
        <Facts>
          {changed_fields
            .filter((name) => tellsMore(name, changed_fields))
            .map((name) => (
              <Fact key={name} name={<bdi>{name}</bdi>}>
                <ValueChange before={fieldOf(stored, name)} after={fieldOf(preview, name)} />
              </Fact>
            ))}
        </Facts>
      )}
    </Stack>
  );
}

function PageChanges({ page: { url, counts, items, message } }: { page: PreviewedPage }) {
  const fates = Object.entries(FATES).map(([fate, look]) => ({ ...look, count: counts[fate] ?? 0 }));
  const total = fates.reduce((sum, { count }) => sum + count, 0);
  const differing = items.filter(({ change }) => change !== "unchanged");
  const shown = (differing.length > 0 ? differing.slice(0, ITEMS_SHOWN) : items.slice(0, 1)).map((item, key) => ({
    item,
    key,
  }));
  return (
    <li>
      <Stack gap={2}>
        <Row className={styles.page}>
          <OutsideLink url={url} className={styles.address} />
          {total === 0 && <Badge>no item</Badge>}
          {fates
            .filter(({ count }) => count > 0)
            .map(({ tone, words, count }) => (
              <Badge key={words} tone={tone}>
                {total > 1 ? `${formatNumber(count)} ${words}` : words}
              </Badge>
            ))}
        </Row>
        {message && <small dir="auto">{message}</small>}
        {shown.map(({ item, key }) => (
          <ItemChanges key={key} item={item} />
        ))}
        {total > shown.length && <small>And {counted(total - shown.length, "more row")}.</small>}
      </Stack>
    </li>
  );
}

interface PreviewProps {
  /** Undefined for the stored spider. */
  text: string | undefined;
  /** Why the editor's text is not the one that is previewed. */
  lag: "problems" | "typing" | undefined;
}

export function Preview({ text, lag }: PreviewProps) {
  const query = useRead("POST /spiders/{spider}/preview", { ...useSpiderKey(), text }, { keepsLast: true });
  const isUpdating = lag === "typing" || query.isPlaceholderData;
  const usualState = isUpdating ? "Updating…" : "A few kept pages, against their stored items";
  return (
    <Stack gap={3} role="region" aria-label="Preview" aria-busy={isUpdating}>
      <Row className={styles.bar}>
        <h2>Preview</h2>
        <small>{lag === "problems" ? "Not of this text, until its problems are mended" : usualState}</small>
      </Row>
      {hasCode(query.error, "no_pages") ? (
        <NoKeptPages />
      ) : (
        <Loaded query={query}>
          {({ pages }) => (
            <ul className={classes(styles.list, (lag || isUpdating) && styles.outdated)}>
              {pages.map((page) => (
                <PageChanges key={page.url} page={page} />
              ))}
            </ul>
          )}
        </Loaded>
      )}
    </Stack>
  );
}
