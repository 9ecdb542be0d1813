import type { ResultsOf } from "../sql/connection.ts";
import type { PostgresConnection } from "./connection.ts";

const BEGINNING = [
  "begin isolation level read committed",
  // A plan that is kept must not depend on a table being small when it was made.
  "set local enable_seqscan = off",
  "set local plan_cache_mode = force_generic_plan",
  "set local synchronous_commit = off",
].join("; ");

/**
 * A transaction that is sent whole, with its commit. So it holds no lock while it waits for this process, which may be
 * busy, frozen or far away. A crash of the server may undo it. Each step must send its one statement before it awaits anything.
 */
export function inOneTrip<const Steps extends readonly (() => unknown)[]>(
  { session, read, together }: PostgresConnection,
  steps: Steps,
): Promise<ResultsOf<Steps>> {
  return read(async () => {
    session.prepares = true;
    try {
      const [, results] = await together([
        () => session.all(BEGINNING),
        () => together(steps),
        () => session.all("commit"),
      ]);
      return results;
    } catch (error) {
      // The session repeats a first statement on a new connection, and that transaction would stay open.
      await session.all("rollback").catch(() => {});
      throw error;
    } finally {
      session.prepares = false;
    }
  });
}
