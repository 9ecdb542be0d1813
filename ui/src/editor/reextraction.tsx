// What a reextraction gained, lost and changed, or would.
import type { ReactNode } from "react";
import type { ReextractJobResult } from "../api/routes.d.ts";
import { Badge } from "../design/badge.tsx";
import { Fact, Figures } from "../design/facts.tsx";
import { Row, Stack } from "../design/layout.tsx";
import { Notice } from "../design/notice.tsx";
import { OutsideLink } from "../design/outside-link.tsx";
import { counted, formatNumber } from "../text/format.ts";
import styles from "./changes.module.css";
import { ExcerptChange, tellsMore } from "./value-change.tsx";

type Props = { result: ReextractJobResult };

function Group({ title, about, children }: { title: string; about?: string; children: ReactNode }) {
  return (
    <Stack gap={2}>
      <Row>
        <h3>{title}</h3>
        {about && <small>{about}</small>}
      </Row>
      <ul className={styles.list} aria-label={title}>
        {children}
      </ul>
    </Stack>
  );
}

function FieldChanges({ result }: Props) {
  const fields = Object.entries(result.fields).filter(([name]) => tellsMore(name, Object.keys(result.fields)));
  if (fields.length === 0) return null;
  return (
    <Group title="Changed fields" about="Each with one example">
      {fields.map(([name, { gained, lost, changed, example }]) => (
        <li key={name} className={styles.field}>
          <Stack gap={1}>
            <strong dir="auto">{name}</strong>
            <Row gap={1}>
              {gained > 0 && <Badge tone="good">{formatNumber(gained)} filled</Badge>}
              {changed > 0 && <Badge tone="info">{formatNumber(changed)} changed</Badge>}
              {lost > 0 && <Badge tone="bad">{formatNumber(lost)} emptied</Badge>}
            </Row>
          </Stack>
          <Stack gap={1}>
            <ExcerptChange before={example.before} after={example.after} />
            <OutsideLink url={example.url} className={styles.address} />
          </Stack>
        </li>
      ))}
    </Group>
  );
}

function Example({ url, children }: { url: string; children: string }) {
  return (
    <li>
      <p dir="auto">{children}</p>
      <OutsideLink url={url} className={styles.address} />
    </li>
  );
}

function Examples({ result, fate, title }: Props & { fate: "gained" | "lost"; title: string }) {
  const examples = result.examples.filter((example) => example.fate === fate);
  if (examples.length === 0) return null;
  const isCut = examples.length < result[fate];
  return (
    <Group title={title} about={isCut ? `${counted(examples.length, "example")} of ${formatNumber(result[fate])}` : ""}>
      {examples.map(({ url, detail }) => (
        <Example key={`${url} ${detail}`} url={url}>
          {detail}
        </Example>
      ))}
    </Group>
  );
}

export function Reextraction({ result }: Props) {
  const { needs_fetch, plugin_errors, rejected, row_faults } = result;
  return (
    <>
      <Figures>
        <Fact name="Pages read">{formatNumber(result.pages)}</Fact>
        <Fact name="Items changed">{formatNumber(result.changed)}</Fact>
        <Fact name="Gained">{formatNumber(result.gained)}</Fact>
        <Fact name="Lost">{formatNumber(result.lost)}</Fact>
        <Fact name="Unchanged">{formatNumber(result.unchanged)}</Fact>
        {rejected > 0 && <Fact name="Pages with no item">{formatNumber(rejected)}</Fact>}
      </Figures>
      {needs_fetch > 0 && (
        <Notice tone="warning" title={`${counted(needs_fetch, "item")} cannot be made from kept pages`}>
          That takes a browser, a model or another request. Crawl those pages again to update them.
        </Notice>
      )}
      {plugin_errors > 0 && (
        <Notice tone="warning" title={`A plugin failed on ${counted(plugin_errors, "page")}`}>
          The log below has the cause.
        </Notice>
      )}
      <Examples result={result} fate="lost" title="Lost items, which stay as they were" />
      <FieldChanges result={result} />
      <Examples result={result} fate="gained" title="Gained items" />
      {row_faults.length > 0 && (
        <Group title="Rows that give no item">
          {row_faults.map(({ reason, pages, url, message }) => (
            <Example key={reason} url={url}>{`On ${counted(pages, "page")}, such as this: ${message}`}</Example>
          ))}
        </Group>
      )}
    </>
  );
}
