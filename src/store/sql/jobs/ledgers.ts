// Keeps a job's ledger, inside the transactions of its crawl.
import { eq } from "drizzle-orm";
import type { Effects, RunEnd, RunProgress, StopReason, Visited } from "../../frontier.ts";
import { type Ledger, ledgerAfter, ledgerAtEnd, ledgerAtStart } from "../../ledger.ts";
import type { Connection } from "../connection.ts";

export async function readLedger({ db, tables }: Connection, jobId: string): Promise<Ledger | undefined> {
  const [row] = await db.select().from(tables.jobLedgers).where(eq(tables.jobLedgers.jobId, jobId));
  return row?.ledger;
}

/** The ledger is read each time, since shards take turns at it. It is gone if workers have outlasted the job. */
async function changeLedger(connection: Connection, jobId: string, change: (ledger: Ledger) => Ledger): Promise<void> {
  const { jobLedgers } = connection.tables;
  const ledger = await readLedger(connection, jobId);
  if (ledger)
    await connection.db
      .update(jobLedgers)
      .set({ ledger: change(ledger) })
      .where(eq(jobLedgers.jobId, jobId));
}

export const noteSubmission = (connection: Connection, jobId: string, submissionId: number) =>
  changeLedger(connection, jobId, (ledger) => ({ ...ledger, submissionId }));

export function ledgerWriter(connection: Connection, jobId: string, runId: number) {
  const { jobLedgers } = connection.tables;
  return {
    /** Gives what counts towards the limits already. */
    async begin(earlier: Ledger | undefined, resumed: boolean, waiting: Map<string, number>): Promise<RunProgress> {
      const queued = [...waiting.values()].reduce((sum, count) => sum + count, 0);
      const ledger = ledgerAtStart(earlier, runId, resumed, queued);
      await connection.db
        .insert(jobLedgers)
        .values({ jobId, ledger })
        .onConflictDoUpdate({ target: jobLedgers.jobId, set: { ledger } });
      return ledger.progress;
    },
    add: (batch: readonly Visited[], effects: readonly Effects[], progress: RunProgress) =>
      changeLedger(connection, jobId, (ledger) => ledgerAfter(ledger, batch, effects, progress)),
    end: (end: RunEnd, reason: StopReason | null) =>
      changeLedger(connection, jobId, (ledger) => ledgerAtEnd(ledger, end, reason)),
  };
}

export type LedgerWriter = ReturnType<typeof ledgerWriter>;
