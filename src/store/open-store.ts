import type { Frontier } from "./frontier.ts";
import type { Connection, ConnectionOptions, Purpose } from "./sql/connection.ts";
import { copyDatabase } from "./sql/copy-database.ts";
import { sqlStore } from "./sql/sql-store.ts";
import type { DatabaseAddress, Store } from "./store.ts";

interface Connected {
  connection: Connection;
  fleet: Store["fleet"];
  /** Has a run share its hosts' delays with other processes, if the database can. */
  pace(spiderId: number, frontier: Frontier): Frontier;
}

/** Each driver is loaded only for its own database. */
async function connect(address: DatabaseAddress, purpose?: Purpose, options?: ConnectionOptions): Promise<Connected> {
  if (address.url === undefined) {
    const { connectSqlite } = await import("./sqlite/connection.ts");
    const connection = await connectSqlite(address.path, purpose, options);
    return { connection, fleet: undefined, pace: (_spiderId, frontier) => frontier };
  }
  const [{ connectPostgres }, { postgresFleet }, { pacedFrontier }] = await Promise.all([
    import("./postgres/connection.ts"),
    import("./postgres/fleet.ts"),
    import("./postgres/paced-frontier.ts"),
  ]);
  const connection = await connectPostgres(address, options);
  return { connection, fleet: postgresFleet(connection), pace: (...run) => pacedFrontier(connection, ...run) };
}

/** Creates or migrates the database as needed. */
export async function openStore(address: DatabaseAddress, purpose?: Purpose, how?: ConnectionOptions): Promise<Store> {
  const { connection, fleet, pace } = await connect(address, purpose, how);
  const store = sqlStore(connection);
  return {
    ...store,
    fleet,
    async openRun(plan, heldLock) {
      const frontier = await store.openRun(plan, heldLock);
      // A crawl of an archive asks no host.
      return plan.archive ? frontier : pace(plan.spider.id, frontier);
    },
    async copyFrom(from, options) {
      const { connection: source } = await connect(from);
      return copyDatabase(source, connection, options).finally(() => source.close());
    },
  };
}
