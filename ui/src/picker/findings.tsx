// What the chosen target gives on each page.
import { Link } from "@tanstack/react-router";
import type { PickTrial, TriedPage, TriedSelector } from "../api/routes.d.ts";
import { Badge } from "../design/badge.tsx";
import { counted, formatNumber } from "../text/format.ts";
import styles from "./picker.module.css";
import { hasRows, type Target } from "./target.ts";

type Finding = TriedSelector["findings"][number];

function Verdict({ target, finding, rows }: { target: Target; finding: Finding; rows: number | undefined }) {
  const { matches, missed, repeated } = finding;
  if (matches === 0) return <Badge tone={target.purpose === "remove" ? "neutral" : "bad"}>No match</Badge>;
  if (target.purpose === "remove") return <Badge tone="good">{formatNumber(matches)} removed</Badge>;
  if (target.purpose === "rows") return <Badge tone={missed > 0 ? "bad" : "good"}>{counted(rows ?? 0, "row")}</Badge>;
  if (missed > 0 && !rows) return <Badge tone="bad">Gives no value</Badge>;
  if (!rows) return <Badge tone={repeated > 0 ? "warning" : "good"}>{counted(matches, "match", "matches")}</Badge>;
  return (
    <>
      {repeated > 0 && <Badge tone="warning">Several in {counted(repeated, "row")}</Badge>}
      <Badge tone={missed > 0 ? "warning" : "good"}>
        {formatNumber(rows - missed)} of {counted(rows, "row")}
      </Badge>
    </>
  );
}

function valueOn({ items, item_count }: TriedPage, { purpose, name = "" }: Target, finding: Finding | undefined) {
  if (purpose !== "field") return finding?.text;
  const values = items.flatMap((item) => (Object.hasOwn(item, name) && item[name]) || []);
  return [...values, ...(values.length > 0 && item_count > items.length ? ["…"] : [])].join(" · ");
}

const pathOf = (url: string) => url.replace(/^https?:\/\/[^/]+/, "");

interface FindingsProps {
  trial: PickTrial;
  target: Target;
  tried: TriedSelector | undefined;
}

export function Findings({ trial, target, tried }: FindingsProps) {
  if (!tried && target.purpose !== "field") return null;
  return (
    <ul className={styles.findings} aria-label="On each page" aria-live="polite">
      {trial.pages.map((page, index) => {
        const finding = tried?.findings[index];
        const value = valueOn(page, target, finding);
        const rows = hasRows(trial) ? page.item_count : undefined;
        const isFallback = Boolean(value && finding?.missed && rows === undefined);
        return (
          <li key={page.url}>
            <div>
              {index === 0 ? (
                <small>This page</small>
              ) : (
                <Link from="/spiders/$spider/pick" search={(now) => ({ ...now, url: page.url })} title={page.url}>
                  {pathOf(page.url)}
                </Link>
              )}
              {finding && <Verdict target={target} finding={finding} rows={rows} />}
            </div>
            {value && (
              <p className={rows === undefined && target.purpose === "field" ? undefined : styles.brief}>
                {isFallback && <small>Found without it: </small>}
                <bdi>{value}</bdi>
              </p>
            )}
            {!value && !finding && <small>Nothing found</small>}
            {page.message && <small className={styles.message}>{page.message}</small>}
          </li>
        );
      })}
      {trial.unread.map(({ url, message }) => (
        <li key={url}>
          <div>
            <small>{pathOf(url)}</small>
            <Badge tone="warning">Not fetched</Badge>
          </div>
          <small>{message}</small>
        </li>
      ))}
      {trial.pages.length === 1 && (
        <li>
          <small>No other page like this one could be tried.</small>
        </li>
      )}
    </ul>
  );
}
