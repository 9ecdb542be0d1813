// A spider's heading, its crawl under way, and its tabs.
import { Outlet, useMatch } from "@tanstack/react-router";
import { MousePointerClick, SearchX } from "lucide-react";
import { hasCode } from "../api/client.ts";
import { Badge } from "../design/badge.tsx";
import { ButtonLink } from "../design/button.tsx";
import { Page, PageHeading, Row, Stack } from "../design/layout.tsx";
import { Notice } from "../design/notice.tsx";
import { OutsideLink } from "../design/outside-link.tsx";
import { Empty, Loaded } from "../design/states.tsx";
import { Tab, Tabs } from "../design/tabs.tsx";
import { Time } from "../design/time.tsx";
import { HealthBadge, HealthCause, needsAttention, toneOfHealth } from "../overview/health.tsx";
import { counted } from "../text/format.ts";
import { CrawlProgress } from "./crawl-progress.tsx";
import styles from "./spider-page.module.css";
import { StartCrawl } from "./start-crawl.tsx";
import { useSpider, useSpiderKey } from "./use-spider.ts";
import { isCrawling, type Standing, useStanding } from "./use-standing.ts";

const TABS = [
  { name: "Runs", to: "/spiders/$spider/runs" },
  { name: "URLs", to: "/spiders/$spider/urls" },
  { name: "Health", to: "/spiders/$spider/health" },
  { name: "Editor", to: "/spiders/$spider/edit" },
  { name: "Versions", to: "/spiders/$spider/versions" },
  { name: "Share", to: "/spiders/$spider/share" },
  { name: "Settings", to: "/spiders/$spider/settings" },
] as const;

function About({ standing }: { standing: Standing }) {
  const { source_url, last_run, next_crawl_at } = standing;
  const items = useSpider().data?.items;
  const isIdle = !isCrawling(standing);
  return (
    <div className={styles.about}>
      {source_url && <OutsideLink url={source_url} className={styles.site} />}
      {isIdle && items !== undefined && <span>{counted(items, "item")}</span>}
      {isIdle && last_run && (
        <span>
          Crawled <Time at={last_run.finished_at ?? last_run.started_at} />
        </span>
      )}
      {next_crawl_at && (
        <span>
          Next crawl <Time at={next_crawl_at} />
        </span>
      )}
    </div>
  );
}

function Heading({ standing }: { standing: Standing }) {
  const { name, health, active } = standing;
  const isAtHealth = useMatch({ from: "/spiders/$spider/health", shouldThrow: false }) !== undefined;
  const isToldByTab = isAtHealth && health.cause === "check_failed";
  const title = (
    <span className={styles.title}>
      <bdi>{name}</bdi>
      <HealthBadge health={health} />
      {!active && <Badge>Inactive</Badge>}
    </span>
  );
  const actions = (
    <Row>
      <ButtonLink to="/spiders/$spider/pick" params={{ spider: name }} icon={MousePointerClick} className={styles.pick}>
        Pick
      </ButtonLink>
      {!isCrawling(standing) && <StartCrawl />}
    </Row>
  );
  return (
    <Stack>
      <PageHeading title={title} about={<About standing={standing} />} actions={actions} />
      {isCrawling(standing) && <CrawlProgress standing={standing} />}
      {!isCrawling(standing) && needsAttention(health) && !isToldByTab && (
        <Notice tone={toneOfHealth(health)}>
          <HealthCause spider={name} health={health} />
        </Notice>
      )}
      <Tabs label="The spider's views">
        <Tab to="/spiders/$spider" params={{ spider: name }} activeOptions={{ exact: true, includeSearch: false }}>
          Items
        </Tab>
        {TABS.map((tab) => (
          <Tab key={tab.to} to={tab.to} params={{ spider: name }}>
            {tab.name}
          </Tab>
        ))}
      </Tabs>
    </Stack>
  );
}

function NoSuchSpider() {
  const { spider } = useSpiderKey();
  return (
    <Empty icon={SearchX} title="There is no such spider" actions={<ButtonLink to="/">See the spiders</ButtonLink>}>
      This project has none named “<bdi>{spider}</bdi>”. It may have been deleted, or be in another project.
    </Empty>
  );
}

export function SpiderPage() {
  const standing = useStanding();
  if (hasCode(standing.error, "not_found"))
    return (
      <Page>
        <NoSuchSpider />
      </Page>
    );
  return (
    <Page>
      <Loaded query={standing}>
        {(latest) => (
          <>
            <Heading standing={latest} />
            <Outlet />
          </>
        )}
      </Loaded>
    </Page>
  );
}
