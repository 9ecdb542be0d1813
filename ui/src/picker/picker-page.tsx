// The picker: point at the parts of a page, and see what they give on others before saving.
import { getRouteApi, Navigate } from "@tanstack/react-router";
import { ArrowLeft, MousePointerClick } from "lucide-react";
import { useState } from "react";
import { useRead } from "../api/hooks.ts";
import type { Spider } from "../api/routes.d.ts";
import { ButtonLink } from "../design/button.tsx";
import { Choice } from "../design/fields.tsx";
import { DocumentTitle } from "../design/layout.tsx";
import { Notice } from "../design/notice.tsx";
import { Empty, Loaded, Loading } from "../design/states.tsx";
import { UnsavedGuard } from "../design/unsaved-guard.tsx";
import { useDraft } from "../design/use-draft.ts";
import { useSpider, useSpiderKey } from "../spider/use-spider.ts";
import { PageChooser } from "./page-chooser.tsx";
import styles from "./picker.module.css";
import type { Draft } from "./use-trial.ts";
import { Workbench } from "./workbench.tsx";

const route = getRouteApi("/spiders/$spider/pick");

const SOURCES = [
  { value: undefined, label: "As crawled" },
  { value: "1", label: "As they are now" },
];
const PAGES_TO_OFFER = { stored: 40, rejected: 10 };

/** A start page is often unlike the rest, so it comes last. Undefined while they load. */
function useKnownPages(): string[] | undefined {
  const spiderKey = useSpiderKey();
  const stored = useRead("GET /spiders/{spider}/urls", {
    ...spiderKey,
    outcome: "stored",
    limit: PAGES_TO_OFFER.stored,
  });
  const rejected = useRead("GET /spiders/{spider}/urls", {
    ...spiderKey,
    outcome: "rejected",
    limit: PAGES_TO_OFFER.rejected,
  });
  if (stored.isPending || rejected.isPending) return undefined;
  const pages = [stored, rejected].flatMap(({ data }) => data?.data ?? []);
  return pages.toSorted((one, other) => Number(one.depth === 0) - Number(other.depth === 0)).map(({ url }) => url);
}

function SavedNotice({ spider: { name, version, last_run } }: { spider: Spider }) {
  const params = { spider: name };
  const action = last_run ? (
    <ButtonLink to="/spiders/$spider/reextract" params={params}>
      See what would change
    </ButtonLink>
  ) : (
    <ButtonLink to="/spiders/$spider" params={params}>
      Go to the spider
    </ButtonLink>
  );
  return (
    <Notice tone="good" title={`Saved as version ${version}`} actions={action}>
      {last_run
        ? "The stored items are as they were. They can be read again from their kept pages."
        : "Its first crawl will use these selectors."}
    </Notice>
  );
}

function SpiderPicker({ spider }: { spider: Spider }) {
  const { url, fresh, saved } = route.useSearch();
  const navigate = route.useNavigate();
  const [draft, keepDraft] = useDraft<Draft>(`picks/${spider.project}/${spider.name}`);
  const known = useKnownPages();
  const firstPage = known && [...known, spider.definition.start_urls].flat().find((one) => typeof one === "string");
  const { name } = spider;
  // The spider is read again after a save, and until then its old selectors must not come back.
  const [savedVersion, setSavedVersion] = useState(0);
  const version = Math.max(spider.version, savedVersion);
  return (
    <>
      <header className={styles.header}>
        <ButtonLink
          variant="quiet"
          icon={ArrowLeft}
          label={`Back to ${name}`}
          to="/spiders/$spider"
          params={{ spider: name }}
        />
        <h1>Pick for {name}</h1>
        <PageChooser
          key={url}
          url={url}
          known={known ?? []}
          onChoose={(chosen) => navigate({ search: (now) => ({ ...now, url: chosen }) })}
        />
        {spider.last_run && (
          <Choice
            label="Which pages to use"
            value={fresh && "1"}
            options={SOURCES}
            onChange={(chosen) => navigate({ search: (now) => ({ ...now, fresh: chosen }) })}
          />
        )}
      </header>
      {saved === `${spider.version}` && !draft && <SavedNotice spider={spider} />}
      {url && (
        <Workbench
          key={`${fresh} ${url}`}
          spider={spider}
          url={url}
          drafting={{ version, draft, keepDraft }}
          onSaved={setSavedVersion}
        />
      )}
      {!url && !known && <Loading />}
      {!url && firstPage && (
        <Navigate from="/spiders/$spider/pick" search={(now) => ({ ...now, url: firstPage })} replace />
      )}
      {!url && known && !firstPage && (
        <Empty icon={MousePointerClick} title="Choose a page to pick from">
          This spider has stored no page yet. Type the address of one above.
        </Empty>
      )}
      <UnsavedGuard hasEdits={draft !== undefined} onDiscard={() => keepDraft(undefined)} />
    </>
  );
}

export function PickerPage() {
  const { spider: name, project } = useSpiderKey();
  return (
    <div className={styles.page}>
      <DocumentTitle>{`Pick for ${name}`}</DocumentTitle>
      <Loaded query={useSpider()}>{(spider) => <SpiderPicker key={`${project}/${name}`} spider={spider} />}</Loaded>
    </div>
  );
}
