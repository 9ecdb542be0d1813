import type { Connection, ConnectionOptions, Purpose } from "./sql/connection.ts";
import { copyDatabase } from "./sql/copy-database.ts";
import { sqlStore } from "./sql/sql-store.ts";
import type { DatabaseAddress, Store } from "./store.ts";

/** Each driver is loaded only for its own database. */
async function connect(
  address: DatabaseAddress,
  purpose?: Purpose,
  options?: ConnectionOptions,
): Promise<{ connection: Connection; fleet: Store["fleet"] }> {
  if (address.url === undefined) {
    const { connectSqlite } = await import("./sqlite/connection.ts");
    return { connection: await connectSqlite(address.path, purpose, options), fleet: undefined };
  }
  const [{ connectPostgres }, { postgresFleet }] = await Promise.all([
    import("./postgres/connection.ts"),
    import("./postgres/fleet.ts"),
  ]);
  const connection = await connectPostgres(address, options);
  return { connection, fleet: postgresFleet(connection) };
}

/** Creates or migrates the database as needed. */
export async function openStore(address: DatabaseAddress, purpose?: Purpose, how?: ConnectionOptions): Promise<Store> {
  const { connection, fleet } = await connect(address, purpose, how);
  return {
    ...sqlStore(connection),
    fleet,
    async copyFrom(from, options) {
      const { connection: source } = await connect(from);
      return copyDatabase(source, connection, options).finally(() => source.close());
    },
  };
}
