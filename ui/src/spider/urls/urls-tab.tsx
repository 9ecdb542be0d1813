// Every URL that the spider has met, by what came of it.
import { getRouteApi, Link } from "@tanstack/react-router";
import { Link2 } from "lucide-react";
import type { OutputOf } from "../../api/client.ts";
import { useList, useRead } from "../../api/hooks.ts";
import type { Reason, UrlOutcome } from "../../api/routes.d.ts";
import { Badge } from "../../design/badge.tsx";
import { Button } from "../../design/button.tsx";
import { Form } from "../../design/form.tsx";
import { DocumentTitle, Row, Stack } from "../../design/layout.tsx";
import { Empty, Loaded, ShowMore } from "../../design/states.tsx";
import { oneOf } from "../../shell/address.ts";
import { formatNumber, shortUrl } from "../../text/format.ts";
import { OUTCOME_WORDS, OUTCOMES } from "../outcomes.ts";
import { useSpiderKey } from "../use-spider.ts";
import { useLivePace } from "../use-standing.ts";
import styles from "./urls-tab.module.css";
import { Why } from "./why.tsx";

const route = getRouteApi("/spiders/$spider/urls");
type Counts = OutputOf<"GET /spiders/{spider}/url-counts">;

interface FilterProps {
  outcome?: string;
  reason?: string;
  count: number;
  children: string;
}

function Filter({ outcome, reason, count, children }: FilterProps) {
  const search = route.useSearch();
  const navigate = route.useNavigate();
  // A link from elsewhere may give a reason without its outcome.
  const isChosen = search.reason === reason && (search.outcome ?? (reason && outcome)) === outcome;
  return (
    <button
      type="button"
      className={reason ? styles.reason : styles.outcome}
      aria-pressed={isChosen}
      onClick={() => navigate({ search: { outcome, reason }, resetScroll: false })}
    >
      <span>{children}</span> <span className={styles.count}>{formatNumber(count)}</span>
    </button>
  );
}

function Filters({ counts }: { counts: Counts }) {
  return (
    <fieldset className={styles.filters} aria-label="Outcomes and reasons">
      <Filter count={counts.total}>All URLs</Filter>
      {OUTCOMES.filter((outcome) => counts.outcomes[outcome]).map((outcome) => (
        <div key={outcome}>
          <Filter outcome={outcome} count={counts.outcomes[outcome] ?? 0}>
            {OUTCOME_WORDS[outcome].name}
          </Filter>
          {counts.reasons
            .filter((one) => one.outcome === outcome)
            .map(({ reason, meaning, count }) => (
              <Filter key={reason} outcome={outcome} reason={reason} count={count}>
                {meaning.replaceAll("`", "")}
              </Filter>
            ))}
        </div>
      ))}
    </fieldset>
  );
}

function UrlLine({ met: { url, outcome, message, redirect_to } }: { met: UrlOutcome }) {
  const { tone, name } = OUTCOME_WORDS[outcome];
  const note = message ?? (redirect_to && `redirects to ${redirect_to}`);
  return (
    <li>
      <Link from={route.id} to="." search={(old) => ({ ...old, url })} resetScroll={false}>
        <bdi>{shortUrl(url)}</bdi>
      </Link>
      <Badge tone={tone}>{name}</Badge>
      {note && <small dir="auto">{note}</small>}
    </li>
  );
}

function UrlList() {
  const search = route.useSearch();
  const outcome = oneOf(OUTCOMES, search.outcome);
  const input = { ...useSpiderKey(), outcome, reason: search.reason as Reason | undefined };
  const list = useList("GET /spiders/{spider}/urls", input, { keepsLast: true });
  return (
    <Stack gap={3}>
      {outcome && <small>{OUTCOME_WORDS[outcome].meaning}</small>}
      <Loaded query={list}>
        {(urls) =>
          urls.length === 0 ? (
            <Empty icon={Link2} title="No URL has this outcome now">
              Choose another outcome or reason.
            </Empty>
          ) : (
            <ul className={styles.urls} aria-label="URLs">
              {urls.map((met) => (
                <UrlLine key={met.url} met={met} />
              ))}
            </ul>
          )
        }
      </Loaded>
      <ShowMore list={list} />
    </Stack>
  );
}

function Outcomes({ counts }: { counts: Counts }) {
  if (counts.total === 0)
    return (
      <Empty icon={Link2} title="No URLs yet">
        After a crawl, every address that it met is here, with what came of it. You can already ask about one above.
      </Empty>
    );
  return (
    <div className={styles.columns}>
      <Filters counts={counts} />
      <UrlList />
    </div>
  );
}

export function UrlsTab() {
  const key = useSpiderKey();
  const { url } = route.useSearch();
  const navigate = route.useNavigate();
  const counts = useRead("GET /spiders/{spider}/url-counts", key, { everyMs: useLivePace() });
  const explain = (asked: string | undefined) =>
    navigate({ search: (old) => ({ ...old, url: asked }), resetScroll: false });
  return (
    <>
      <DocumentTitle>{`URLs of ${key.spider}`}</DocumentTitle>
      <Form onSubmit={(form) => explain(`${form.get("url")}`.trim())}>
        <Row>
          <input
            className={styles.ask}
            name="url"
            required
            inputMode="url"
            aria-label="An address to explain"
            placeholder="Missing a page? Paste its address"
          />
          <Button type="submit">Explain</Button>
        </Row>
      </Form>
      <Loaded query={counts}>{(latest) => <Outcomes counts={latest} />}</Loaded>
      {url && <Why url={url} onClose={() => explain(undefined)} />}
    </>
  );
}
