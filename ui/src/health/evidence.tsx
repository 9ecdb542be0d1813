// The figures that a check's conclusion rests on.
import { Link } from "@tanstack/react-router";
import { Section, Stack } from "../design/layout.tsx";
import { OutsideLink } from "../design/outside-link.tsx";
import { NumberHeader, Table } from "../design/table.tsx";
import { useSpiderKey } from "../spider/use-spider.ts";
import { counted, formatNumber } from "../text/format.ts";
import { nameOfField, type Report } from "./check.ts";
import styles from "./health.module.css";

const NO_FIGURE = "–";

const percent = (share: number | undefined) => (share === undefined ? NO_FIGURE : `${Math.round(share * 100)}%`);
const length = (chars: number | null) => (chars === null ? NO_FIGURE : formatNumber(Math.round(chars)));

function FigureRow({ name, stored, now }: { name: string; stored: string; now: string }) {
  return (
    <tr>
      <th scope="row">{name}</th>
      <td className={styles.figure}>{stored}</td>
      <td className={styles.figure}>{now}</td>
    </tr>
  );
}

function ItemFigures({ history, sample }: Report) {
  if (history.items + sample.items === 0) return null;
  const names = (part: "filled" | "sources") => Object.keys({ ...history[part], ...sample[part] });
  const shareFrom = ({ items, sources }: Report["history"], name: string) =>
    percent(items ? (sources[name] ?? 0) : undefined);
  const fresh = sample.pages > 0 ? `${counted(sample.items, "item")} from ${counted(sample.pages, "page")}` : "none";
  return (
    <Section
      title="What it compared"
      about={`A sample of ${counted(history.items, "stored item")}, and ${fresh} fetched by the check.`}
    >
      <Table label="Stored and fresh items" className={styles.figures}>
        <thead>
          <tr>
            <th>Items</th>
            <NumberHeader>Stored</NumberHeader>
            <NumberHeader>At the check</NumberHeader>
          </tr>
        </thead>
        <tbody>
          {names("filled").map((name) => (
            <FigureRow
              key={name}
              name={`With ${nameOfField(name)}`}
              stored={percent(history.filled[name])}
              now={percent(sample.filled[name])}
            />
          ))}
          {names("sources").length > 1 &&
            names("sources").map((name) => (
              <FigureRow
                key={name}
                name={name === "custom" ? "Read by the spider's selectors" : `Read by the “${name}” extractor`}
                stored={shareFrom(history, name)}
                now={shareFrom(sample, name)}
              />
            ))}
          {(history.median_chars ?? sample.median_chars) !== null && (
            <FigureRow
              name="Usual length, in characters"
              stored={length(history.median_chars)}
              now={length(sample.median_chars)}
            />
          )}
        </tbody>
      </Table>
    </Section>
  );
}

function RowPages({ row_pages: pages }: Report) {
  if (pages.length === 0) return null;
  return (
    <Section title="Pages of rows" about="A sample, with the rows that each gave.">
      <Table label="Pages of rows" className={styles.figures}>
        <thead>
          <tr>
            <th>Page</th>
            <NumberHeader>Stored</NumberHeader>
            <NumberHeader>At the check</NumberHeader>
          </tr>
        </thead>
        <tbody>
          {pages.map(({ url, stored, rows, reason, message, advice }, index) => (
            <tr key={index}>
              <td>
                <OutsideLink url={url} />
                {/* For rows that are not found, the advice is the repair that this view offers. */}
                {message && (
                  <small className={styles.note}>
                    {message}. {reason !== "no_match" && advice}
                  </small>
                )}
              </td>
              <td className={styles.figure}>{formatNumber(stored)}</td>
              <td className={styles.figure}>{rows === null ? NO_FIGURE : formatNumber(rows)}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}

function LostPages({ lost_much: { count, worst } }: Report) {
  const { spider } = useSpiderKey();
  if (count === 0) return null;
  const about = worst.length < count ? `The worst ${worst.length} of ${count}.` : undefined;
  return (
    <Section title="Pages that lost much of their text" about={about}>
      <ul className={styles.pages}>
        {worst.map(({ url, left_out: { body } }) => (
          <li key={url}>
            <OutsideLink url={url} /> lacks {percent(body.text)} of its text.{" "}
            <Link to="/spiders/$spider/urls" params={{ spider }} search={{ url }}>
              See why
            </Link>
          </li>
        ))}
      </ul>
    </Section>
  );
}

export const Evidence = ({ report }: { report: Report }) => (
  <Stack gap={6} className={styles.evidence}>
    <LostPages {...report} />
    <RowPages {...report} />
    <ItemFigures {...report} />
  </Stack>
);
