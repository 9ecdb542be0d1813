import type { Connection } from "../sql/connection.ts";
import type { Session } from "./session.ts";

export function counts(session: Session, read: Connection["read"]) {
  async function count(rows: string, id: number): Promise<number> {
    const [found] = await read(() => session.all<{ count: number }>(`select count(*) from ${rows}`, id));
    return found?.count ?? 0;
  }
  return {
    countItems: (spiderId: number) => count("items where spider_id = $1", spiderId),
    countQueued: (runId: number) => count("frontier where run_id = $1 and state != 'deferred'", runId),
  };
}
