import type { NewJobResult } from "../api/routes.d.ts";
import { MarkedPage } from "../copy/marked-page.tsx";
import { Fact, Facts } from "../design/facts.tsx";
import { Section } from "../design/layout.tsx";
import { isObject } from "../reader/fields.ts";
import { RowsTable } from "../reader/rows-table.tsx";
import { counted, formatNumber } from "../text/format.ts";
import styles from "./new.module.css";

type Rows = NonNullable<NewJobResult["rows"]>;

function followsNextPage({ callbacks }: NewJobResult["definition"]): boolean {
  return isObject(callbacks) && Object.values(callbacks).some((callback) => isObject(callback) && "next" in callback);
}

function describeColumn({ name, type, filled }: Rows["columns"][number], count: number): string {
  const gaps = filled < count ? `, empty in ${formatNumber(count - filled)} of ${counted(count, "row")}` : "";
  return `${name} (${type}${gaps})`;
}

function OtherLists({ lists }: { lists: Rows["other_lists"] }) {
  if (lists.length === 0) return "Every other page of the site.";
  return (
    <>
      {lists.map(({ selector, rows, first }) => (
        <p key={selector}>
          A list of {counted(rows, "row")} that begins “<bdi>{first}</bdi>”.
        </p>
      ))}
      <small>To collect one of these, give a value from it as the example, under “More options”.</small>
    </>
  );
}

/** The listing's first rows, and its page. */
export function SampleRows({ proposal: { name, text, definition }, rows }: { proposal: NewJobResult; rows: Rows }) {
  const { first, count, pages, columns, key } = rows;
  const [url] = definition.start_urls as string[];
  const all = `${counted(count, "row")} on the ${pages === 1 ? "page" : `${pages} pages`} that it read`;
  return (
    <>
      <Section
        title="What it collects"
        about={first.length < count ? `The first ${first.length} of ${all}.` : `All ${all}.`}
      >
        <RowsTable label="Sample rows" rows={first} columns={columns.map((column) => column.name)} />
        <Facts>
          <Fact name="Stored">{columns.map((column) => describeColumn(column, count)).join(", ")}</Fact>
          <Fact name="A row is known by">{key.length > 0 ? key.join(", ") : "All its values"}</Fact>
          <Fact name="Followed">
            {followsNextPage(definition) ? "Each next page, to the listing's end." : "Nothing. Only this page is read."}
          </Fact>
          <Fact name="Skipped">
            <OtherLists lists={rows.other_lists} />
          </Fact>
        </Facts>
      </Section>
      {url && (
        <Section title="The page">
          <div className={styles.copy}>
            <MarkedPage spider={name} url={url} text={text} fresh />
          </div>
        </Section>
      )}
    </>
  );
}
