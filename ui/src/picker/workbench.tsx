// One page's copy, beside the selectors and what they give.
import { getRouteApi, Link } from "@tanstack/react-router";
import { useMemo, useState } from "react";
import type { PickTrial, Spider } from "../api/routes.d.ts";
import { elementNumbered } from "../copy/elements.ts";
import { useCopy } from "../copy/use-copy.ts";
import { Stack } from "../design/layout.tsx";
import { Notice } from "../design/notice.tsx";
import { Failure, Loading } from "../design/states.tsx";
import { RowsTable } from "../reader/rows-table.tsx";
import { counted } from "../text/format.ts";
import { Findings } from "./findings.tsx";
import { PickSurface } from "./pick-surface.tsx";
import styles from "./picker.module.css";
import { SaveBar } from "./save-bar.tsx";
import { SelectorEditor } from "./selector-editor.tsx";
import { hasRows, keyOf, type Target, targetOf } from "./target.ts";
import { TargetList } from "./target-list.tsx";
import { usePicker } from "./use-picker.ts";
import { type Drafting, useTrial } from "./use-trial.ts";

const route = getRouteApi("/spiders/$spider/pick");

function Warnings({ trial: { warnings, callback } }: { trial: PickTrial }) {
  return (
    <>
      {callback === null && <Notice>The spider stores nothing of this page. A pick here adds a rule for it.</Notice>}
      {warnings.length > 0 && (
        <Notice tone="warning">
          {warnings.map(({ key, problem, fix }) => (
            <p key={`${key} ${problem}`} className={styles.warning}>
              {key && <code>{key}: </code>}
              {problem.charAt(0).toUpperCase() + problem.slice(1)}. {fix}
            </p>
          ))}
        </Notice>
      )}
    </>
  );
}

/** After a repair the kept pages have the old design, and a pick on them would undo it. */
function OldPagesNotice({ trial: { selectors, changed } }: { trial: PickTrial }) {
  const fitsNoPage = selectors.some(
    ({ purpose, findings }) => purpose !== "remove" && findings.every(({ matches }) => matches === 0),
  );
  if (changed || !fitsNoPage) return null;
  return (
    <Notice tone="warning">
      A saved selector matches none of these kept pages. If the site has changed since they were crawled,{" "}
      <Link from="/spiders/$spider/pick" search={(now) => ({ ...now, fresh: "1" })}>
        pick on the pages as they are now
      </Link>
      .
    </Notice>
  );
}

function FirstRows({ trial: { pages, fields } }: { trial: PickTrial }) {
  const { items = [], item_count = 0 } = pages[0] ?? {};
  if (items.length === 0) return null;
  const label = `${item_count > items.length ? `The first ${items.length} of ` : ""}${counted(item_count, "row")}`;
  return (
    <Stack gap={1} className={styles.rows}>
      <small>{label}</small>
      <RowsTable label={label} rows={items} columns={fields} />
    </Stack>
  );
}

interface WorkbenchProps {
  spider: Spider;
  url: string;
  drafting: Drafting;
  onSaved(version: number): void;
}

export function Workbench({ spider, url, drafting, onSaved }: WorkbenchProps) {
  const navigate = route.useNavigate();
  const search = route.useSearch();
  const fresh = search.fresh !== undefined;
  const copy = useCopy({ spider: spider.name, url, fresh });
  const trials = useTrial(copy, fresh, drafting);
  const { trial } = trials;
  const target = targetOf(search.target, trial.data);
  const picker = usePicker(target, trials);
  const [document, setDocument] = useState<Document>();
  const element = (document && picker.element !== undefined && elementNumbered(document, picker.element)) || undefined;
  const removed = useMemo(
    () => trial.data?.selectors.flatMap(({ purpose, elements }) => (purpose === "remove" ? elements : [])),
    [trial.data],
  );

  const amend = (search: object) => navigate({ search: (now) => ({ ...now, ...search }), replace: true });
  const choose = (chosen: Target) => amend({ target: keyOf(chosen) });
  function endDraft(): void {
    picker.restart();
    drafting.keepDraft(undefined);
  }
  const isSettled = trial.isSuccess && !trial.isFetching && !picker.isBusy && !picker.isUnapplied;
  return (
    <div className={styles.bench}>
      <div className={styles.left}>
        <PickSurface
          copy={copy}
          document={document}
          onLoad={setDocument}
          matched={target.purpose === "remove" ? undefined : picker.tried?.elements}
          removed={removed}
          picked={element}
          onPick={picker.pick}
        />
        {trial.data && hasRows(trial.data) && <FirstRows trial={trial.data} />}
      </div>
      <aside className={styles.panel} aria-label="Selectors">
        <Stack gap={3} className={styles.scroller}>
          <Failure error={trial.error} retry={trial.refetch} />
          {!trial.data && !trial.error && !copy.error && <Loading>Trying the spider's selectors…</Loading>}
          {trial.data && (
            <>
              {!fresh && spider.last_run && <OldPagesNotice trial={trial.data} />}
              <TargetList trial={trial.data} chosen={picker.listed} onChoose={choose} />
              <SelectorEditor trial={trial.data} target={target} picker={picker} element={element} />
              <Warnings trial={trial.data} />
              <Findings trial={trial.data} target={target} tried={picker.tried} />
            </>
          )}
        </Stack>
        <SaveBar
          spider={spider}
          hasDraft={drafting.draft !== undefined}
          trial={isSettled ? trial.data : undefined}
          onConflict={trial.refetch}
          onDiscard={endDraft}
          onSaved={(saved) => {
            onSaved(saved);
            endDraft();
            amend({ saved: `${saved}` });
          }}
        />
      </aside>
    </div>
  );
}
