import { OUTCOMES, type Outcome } from "../core/outcomes.ts";
import type { RunRecord, RunState } from "../store/store.ts";
import { findStoredSpider } from "./find-spider.ts";
import { inWorkspace, type WorkspaceOptions } from "./workspace.ts";

export interface RunStatus {
  spider: string;
  project: string;
  run: number;
  state: RunState;
  stop_reason: string | null;
  /** That this run stored or found unchanged. */
  items: number;
  /** That the spider has in all. */
  total_items: number;
  outcomes: Record<Outcome, number>;
  queued: number;
  started_at: string;
  finished_at: string | null;
}

const RUNS_OF_ONE_SPIDER = 20;

function outcomesOf({ counts }: RunRecord): Record<Outcome, number> {
  const totals = Object.fromEntries(OUTCOMES.map((outcome) => [outcome, 0])) as Record<Outcome, number>;
  for (const { outcome, count } of counts) totals[outcome] += count;
  return totals;
}

/** One spider's latest runs, or the last run of each. */
export function crawlStatus(name: string | undefined, options: WorkspaceOptions): Promise<RunStatus[]> {
  return inWorkspace(options, async (workspace) => {
    const { store, project } = workspace;
    const statuses: RunStatus[] = [];
    for (const spider of name === undefined
      ? await store.listSpiders(project)
      : [await findStoredSpider(name, workspace)]) {
      const total_items = await store.countItems(spider);
      for (const run of await store.latestRuns(spider, name === undefined ? 1 : RUNS_OF_ONE_SPIDER)) {
        const outcomes = outcomesOf(run);
        const { id, state, stopReason, queued, startedAt, finishedAt } = run;
        statuses.push({
          spider: spider.name,
          project,
          run: id,
          state,
          stop_reason: stopReason,
          items: outcomes.stored,
          total_items,
          outcomes,
          queued,
          started_at: startedAt,
          finished_at: finishedAt,
        });
      }
    }
    return statuses;
  });
}
