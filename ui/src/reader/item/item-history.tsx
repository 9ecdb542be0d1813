import { useList } from "../../api/hooks.ts";
import { Row, Stack } from "../../design/layout.tsx";
import { Loaded, ShowMore } from "../../design/states.tsx";
import { useSpiderKey } from "../../spider/use-spider.ts";
import { formatMoment } from "../../text/format.ts";
import { ChangeBadge, Differences } from "../differences.tsx";
import styles from "./item-view.module.css";

const PAGE_SIZE = 20;

export function ItemHistory({ id }: { id: number }) {
  const input = { ...useSpiderKey(), id, fields: ["id" as const], limit: PAGE_SIZE };
  const list = useList("GET /spiders/{spider}/items/{id}/versions", input);
  return (
    <Loaded query={list}>
      {(versions) => (
        <Stack>
          <ol className={styles.entries} aria-label="Versions">
            {versions.map(({ seq, change, at, diff }) => (
              <li key={seq}>
                <Row>
                  <ChangeBadge change={change} />
                  <time dateTime={at}>{formatMoment(at)}</time>
                </Row>
                {diff.length > 0 && <Differences diff={diff} />}
              </li>
            ))}
          </ol>
          {versions.length === 1 && !list.hasNextPage && <small>No crawl has found it changed since.</small>}
          <ShowMore list={list} />
        </Stack>
      )}
    </Loaded>
  );
}
